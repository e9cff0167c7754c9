package io.runnext.internal.timer;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Something to do at a time. A timer is in at most one wheel, and can be added again once it has fired or been
 * cancelled. The lock of that wheel guards every field.
 */
public abstract class Timer {
    /** The deadline of what never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final AtomicReferenceFieldUpdater<Timer, @Nullable TimerWheel> WHEEL =
            AtomicReferenceFieldUpdater.<Timer, @Nullable TimerWheel>newUpdater(Timer.class, TimerWheel.class, "wheel");

    long deadline;
    short slot;
    boolean urgent;

    /** Links in a circular list; a timer in no list points at itself. */
    Timer next = this;

    Timer previous = this;

    private volatile @Nullable TimerWheel wheel;

    /** Runs on a scheduler thread, outside any lock. It must be brief, never block and never run the user's code. */
    public abstract void fire();

    /**
     * Reads the memory that firing will need, and returns anything that depends on it. The wheel calls this for a row of
     * due timers, so that their cache misses overlap.
     */
    protected int warm() {
        return 0;
    }

    /** The deadline that a delay leads to, saturating at {@link #NEVER}. */
    public static long deadlineAfter(long now, long nanos) {
        return nanos >= NEVER - now ? NEVER : now + Math.max(nanos, 0);
    }

    public final long deadline() {
        return deadline;
    }

    /** Whether the timer is in a wheel. Once this turns false it has been cancelled or is about to fire. */
    public final boolean isPending() {
        return wheel != null;
    }

    /** Returns true if this call kept the timer from firing. Any thread may call it. */
    public final boolean cancel() {
        for (TimerWheel holder = wheel; holder != null; holder = wheel) {
            if (holder.remove(this)) return true; // else it fired, or moved to another wheel
        }
        return false;
    }

    final boolean isIn(TimerWheel holder) {
        return wheel == holder;
    }

    final void setWheel(@Nullable TimerWheel holder) {
        WHEEL.lazySet(this, holder);
    }
}
