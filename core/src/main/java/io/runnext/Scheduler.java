package io.runnext;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.boot.Shutdown;
import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.timer.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A set of processors with the goroutines that run on them. Most programs need only the default one, behind
 * {@link Go}. A separate one keeps a tenant or a batch job from crowding out the rest. Goroutines and virtual threads
 * that a goroutine starts run on its scheduler.
 */
public final class Scheduler implements AutoCloseable {
    private static final String CLOSED = "the scheduler is closed";

    final SchedulerCore core;

    private Scheduler(SchedulerCore core) {
        this.core = core;
    }

    /** Describes a new scheduler. */
    public static Builder builder() {
        return new Builder();
    }

    /** The scheduler that runs the caller, or else the default one. */
    public static Scheduler current() {
        return new Scheduler(Schedulers.current());
    }

    /** The default scheduler, which starts on first use and cannot be closed. */
    public static Scheduler getDefault() {
        return new Scheduler(Schedulers.getDefault());
    }

    /**
     * Like {@link Go#go}, on this scheduler.
     *
     * @throws IllegalStateException if the scheduler is closed, or is closing and does not run the caller
     */
    public void go(Go.Body body) {
        if (!spawn(body)) throw new IllegalStateException(CLOSED);
    }

    /** Runs each task as a goroutine. It throws {@link RejectedExecutionException} where {@link #go} would refuse. */
    public Executor executor() {
        return task -> {
            if (!spawn(Objects.requireNonNull(task, "task")::run)) throw new RejectedExecutionException(CLOSED);
        };
    }

    /** Makes virtual threads that run here and are never reused. Closing does not wait for them, or end them. */
    public ThreadFactory threadFactory() {
        return task -> core.newThread(Objects.requireNonNull(task, "task"));
    }

    /** The number of processors, which is how many goroutines run at once; zero once closed. */
    public int maxProcs() {
        return core.maxProcs();
    }

    /**
     * Sets the number of processors, at any time, and returns the number before. From then on it no longer follows the
     * container's CPU quota.
     *
     * @throws IllegalArgumentException unless the count is from 1 to 4,096
     * @throws IllegalStateException if the scheduler is closed
     */
    public int setMaxProcs(int count) {
        if (core.isTerminated()) throw new IllegalStateException(CLOSED);
        return core.setMaxProcs(count);
    }

    /** The goroutines that have not ended, virtual threads included. */
    public int goroutineCount() {
        StackGuard.check();
        return core.isTerminated() ? 0 : (int) Math.min(core.machines.liveCount(true), Integer.MAX_VALUE);
    }

    /**
     * Refuses new work from outside, waits for all goroutines, and releases the scheduler's threads. If the caller is
     * interrupted, it interrupts the goroutines and goes on waiting. Threads from the {@code Thread} API that are still
     * alive move to the default scheduler, with their timers. Closing again does nothing.
     *
     * @throws IllegalStateException for the default scheduler, or if the caller is one of this scheduler's goroutines
     */
    @Override
    public void close() {
        stop(Timer.NEVER);
    }

    /** Like {@link #close}, but interrupts the goroutines after the grace. Returns whether all had ended by then. */
    public boolean shutdown(Duration grace) {
        return stop(TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(grace, "grace")));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scheduler scheduler && scheduler.core == core;
    }

    @Override
    public int hashCode() {
        return core.hashCode();
    }

    @Override
    public String toString() {
        return core.name();
    }

    private boolean spawn(Go.Body body) {
        Go.enter();
        return core.spawn(new Spawned(body));
    }

    private boolean stop(long graceNanos) {
        if (Schedulers.isDefault(core)) throw new IllegalStateException("the default scheduler cannot be closed");
        return Shutdown.run(core, graceNanos);
    }

    /** The options of a new scheduler. Each defaults to its setting. */
    public static final class Builder {
        private int maxProcs;
        private int maxThreads;

        private Builder() {}

        /** The number of processors, from 1 to 4,096. */
        public Builder maxProcs(int count) {
            SchedulerCore.checkMaxProcs(count);
            maxProcs = count;
            return this;
        }

        /** The most platform threads that carry its goroutines. When all are blocked, work waits. */
        public Builder maxThreads(int count) {
            if (count < 1) throw new IllegalArgumentException("maxThreads must be 1 or more, not " + count);
            maxThreads = count;
            return this;
        }

        /** Starts the scheduler. */
        public Scheduler build() {
            return new Scheduler(Schedulers.create(maxProcs, maxThreads));
        }
    }
}
