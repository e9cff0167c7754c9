package io.runnext.internal.scheduler;

/**
 * How long sampled tasks were runnable before they ran. Bucket {@code i} counts waits under {@code 2^i} units of 1,024
 * nanoseconds that no lower bucket counts. A stamp is the time in those units, cut to 32 bits.
 */
public final class LatencyHistogram {
    public static final int BUCKETS = 32;
    private static final int UNIT_BITS = 10;

    private final long[] counts = new long[BUCKETS];

    /** The bound that the bucket's waits are under. */
    public static long upperBoundNanos(int bucket) {
        return 1L << (bucket + UNIT_BITS);
    }

    public long count(int bucket) {
        return counts[bucket];
    }

    /** Never zero, which means "not sampled". */
    static int stamp(long now) {
        int stamp = (int) (now >>> UNIT_BITS);
        return stamp == 0 ? -1 : stamp;
    }

    void record(int stamp, long now) {
        counts[Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(stamp(now) - stamp, 0))]++;
    }

    void add(LatencyHistogram other) {
        for (int i = 0; i < BUCKETS; i++) counts[i] += other.counts[i];
    }
}
