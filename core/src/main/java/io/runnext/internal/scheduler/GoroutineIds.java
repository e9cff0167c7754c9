package io.runnext.internal.scheduler;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Goroutine numbers, which are unique in the JVM since a goroutine can outlive its scheduler. Each machine has an
 * instance of its own, which reserves them in batches.
 */
final class GoroutineIds {
    private static final int BATCH = 1024;
    private static final AtomicLong UNRESERVED = new AtomicLong(1);

    private long next;
    private long limit;

    /** For a thread that is on no machine. */
    static long single() {
        return UNRESERVED.getAndIncrement();
    }

    long next() {
        if (next == limit) {
            next = UNRESERVED.getAndAdd(BATCH);
            limit = next + BATCH;
        }
        return next++;
    }
}
