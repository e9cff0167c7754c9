package io.runnext.internal.scheduler;

/** What run queues hold: a goroutine that has not started, or a thread that can run. */
public abstract sealed class Task permits Goroutine, Fiber {
    /** The goroutine's number; for a fiber, that of the goroutine that it runs, or zero while it has none. */
    long id;

    /** The number of the goroutine that created it, or zero. */
    long parentId;

    /** When it became runnable, if this wait is sampled for {@link LatencyHistogram}; otherwise zero. */
    int readyStamp;

    public final long id() {
        return id;
    }

    public final long parentId() {
        return parentId;
    }
}
