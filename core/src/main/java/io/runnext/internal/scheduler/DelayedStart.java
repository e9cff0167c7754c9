package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/** Starts a goroutine after a delay. The goroutine is made beforehand, so it inherits from whoever set the timer. */
public final class DelayedStart extends ResettableTimer {
    private @Nullable Goroutine goroutine;

    /** Replaces the start that is pending, and returns whether there was one. */
    public boolean reset(SchedulerCore scheduler, long nanos, Goroutine next) {
        lock.lock();
        try {
            boolean wasPending = disarm();
            goroutine = next;
            arm(scheduler, deadlineAfter(scheduler.now(), nanos));
            return wasPending;
        } finally {
            lock.unlock();
        }
    }

    @Override
    protected boolean expire(SchedulerCore host) {
        if (goroutine != null && !host.spawn(goroutine)) return false; // it is closing, and its successor comes next
        goroutine = null;
        return true;
    }
}
