package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import org.jspecify.annotations.Nullable;

/**
 * A timer that users stop and set again, with truthful results.
 *
 * <p><b>Ownership.</b> The lock guards the fields, those of subclasses too, and is taken before a wheel's or a
 * channel's. A machine may have taken the timer from its wheel just before a stop or reset, so {@link #fire} checks
 * under the lock that it is still wanted.
 */
public abstract class ResettableTimer extends Timer {
    private static final long RETRY_NANOS = 1_000_000;

    protected final SpinLock lock = new SpinLock();
    private @Nullable SchedulerCore scheduler;
    private boolean armed;

    /** Returns whether this call kept the timer from having its effect. The caller needs room on the stack. */
    public final boolean stop() {
        lock.lock();
        try {
            return disarm();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public final void fire() {
        lock.lock();
        try {
            if (!armed || isPending() || scheduler == null) return;
            armed = false;
            if (!tryExpire(scheduler.live())) arm(scheduler, deadlineAfter(scheduler.now(), RETRY_NANOS));
        } finally {
            lock.unlock();
        }
    }

    /** Has the timer's effect, under the lock. Returns false, or runs out of memory, having changed nothing. */
    protected abstract boolean expire(SchedulerCore host);

    /** Under the lock. The result is that of {@link #stop}. */
    protected boolean disarm() {
        boolean wasArmed = armed;
        armed = false;
        cancel();
        return wasArmed;
    }

    /** Under the lock, when not armed. */
    protected final void arm(SchedulerCore host, long deadline) {
        scheduler = host;
        armed = true;
        if (deadline != NEVER) host.addTimer(this, host.now(), deadline);
    }

    private boolean tryExpire(SchedulerCore host) {
        try {
            return expire(host);
        } catch (OutOfMemoryError e) {
            return false;
        }
    }
}
