package io.runnext.internal.jdk;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * The shape that a scheduler must have for the JDK. It is a {@code ForkJoinPool} in name only, and starts no worker:
 * the JDK gives its timers and its management calls to no other kind of executor.
 */
public abstract class SchedulerPool extends ForkJoinPool {
    protected SchedulerPool() {
        super(1);
    }

    /**
     * Queues a virtual thread's task. Any thread may call this, with a task that is queued already. It must neither
     * throw, which would lose the thread, nor run the task, nor lock it.
     */
    @Override
    public abstract void execute(Runnable task);

    /**
     * Starts the timer of a sleep, timed park or timed wait. The carrier calls this just after the thread unmounted.
     * The action must run later, on a platform thread. Of the result, the JDK calls only {@code cancel(false)}.
     */
    @Override
    public abstract ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit);
}
