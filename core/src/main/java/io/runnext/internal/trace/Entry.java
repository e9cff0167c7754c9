package io.runnext.internal.trace;

/**
 * The layout of an entry in an {@link EventLog}: one long, holding a kind, a small detail and a value. Goroutine numbers
 * are cut to the value's 47 bits, which lasts months even at the highest rate of spawning.
 */
final class Entry {
    /** The time of the entries that follow; it takes the detail's bits too. */
    static final int TIME = 0;

    /** Value: the goroutine. Detail: its number in {@link Origins}. */
    static final int CREATED = 1;

    /** Value: the goroutine. */
    static final int WOKEN = 2;

    /** Value: the goroutine. Detail: the processor, plus one so that zero means none. */
    static final int STARTED = 3;

    /** Value: the count of the fiber's runs. Detail: the number in {@link Reasons}. Note, at times: the fiber. */
    static final int BLOCKED = 4;

    static final int YIELDED = 5;
    static final int PREEMPTED = 6;
    static final int ENDED = 7;

    /** Value: the machine that has no processor any more. */
    static final int RELEASED = 8;

    /** Value: the number of processors. */
    static final int RESIZED = 9;

    /** Value: the goroutine. Note: its name. */
    static final int NAMED = 10;

    /** Value: the goroutine. Note: the frames that it was executing. */
    static final int SAMPLED = 11;

    private static final int KIND_BITS = 4;
    private static final int DETAIL_BITS = 13;
    private static final int VALUE_SHIFT = KIND_BITS + DETAIL_BITS;

    private Entry() {}

    static long of(int kind, int detail, long value) {
        return kind | (long) detail << KIND_BITS | value << VALUE_SHIFT;
    }

    static long ofTime(long nanos) {
        return TIME | nanos << KIND_BITS;
    }

    static int kind(long entry) {
        return (int) entry & ((1 << KIND_BITS) - 1);
    }

    static int detail(long entry) {
        return (int) (entry >>> KIND_BITS) & ((1 << DETAIL_BITS) - 1);
    }

    static long value(long entry) {
        return entry >>> VALUE_SHIFT;
    }

    static long time(long entry) {
        return entry >>> KIND_BITS;
    }
}
