package io.runnext.bench.workload;

/** The benchmark's unit of computation. */
public final class Work {
    private Work() {}

    /** Twenty rounds of xorshift. */
    public static long once(long seed) {
        long x = seed;
        for (int round = 0; round < 20; round++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
        }
        return x;
    }

    /** So many units, each fed by the one before. */
    public static long times(int count, long seed) {
        long value = seed;
        for (int i = 0; i < count; i++) {
            value = once(value);
        }
        return value;
    }
}
