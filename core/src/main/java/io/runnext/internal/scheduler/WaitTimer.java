package io.runnext.internal.scheduler;

import io.runnext.internal.timer.Timer;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * One fiber's timer for timed waits in runnext's primitives.
 *
 * <p>Most time-outs never fire, so it is not cancelled when a wait ends. The next wait leaves it alone if it is due no
 * later than needed; if it then fires too early, the wait loop sets it again. A run of requests under a time-out thus
 * touches the wheel once per time-out's length, not twice per request.
 *
 * <p><b>Ordering.</b> The fiber writes {@code sleeper} and then reads whether the timer is pending. Firing clears that,
 * fences, and then reads {@code sleeper}. Between waits the timer does not keep the thread reachable.
 */
final class WaitTimer extends Timer {
    private volatile @Nullable Thread sleeper;

    /** Makes sure that the fiber's next park ends no later than the deadline. */
    void arm(Fiber fiber, long now, long deadline) {
        sleeper = fiber.thread;
        if (isPending() && deadline() <= deadline) return;
        cancel();
        fiber.scheduler.addTimer(this, now, deadline, true);
    }

    void disarm() {
        sleeper = null;
    }

    boolean isArmed() {
        return sleeper != null;
    }

    @Override
    public void fire() {
        VarHandle.fullFence();
        Thread thread = sleeper;
        if (thread != null) Parking.wake(thread);
    }
}
