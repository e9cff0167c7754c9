package io.runnext.internal.scheduler;

/** Visits each of n processors once, from a random start and by a random stride that is coprime to n. */
final class StealOrder {
    private long random;
    private int count = 1;
    private int position;
    private int stride = 1;

    StealOrder(long seed) {
        random = seed;
    }

    void shuffle(int processors) {
        count = Math.max(processors, 1);
        random = random * 6364136223846793005L + 1442695040888963407L;
        position = (int) (random >>> 48) % count;
        stride = (int) (random >>> 32 & 0xffff) % count + 1;
        while (greatestCommonDivisor(stride, count) != 1) stride++;
    }

    int next() {
        position = (position + stride) % count;
        return position;
    }

    private static int greatestCommonDivisor(int a, int b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }
}
