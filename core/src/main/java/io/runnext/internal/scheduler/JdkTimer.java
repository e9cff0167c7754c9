package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The timer of a JDK sleep, timed park or timed wait. The JDK wants a future, of which it only calls cancel. */
final class JdkTimer extends Timer implements ScheduledFuture<@Nullable Void> {
    /** The fiber itself for a timed park: waking that directly touches less cold memory than the JDK's action. */
    private final Runnable action;

    JdkTimer(Runnable action) {
        this.action = action;
    }

    @Override
    public void fire() {
        if (action instanceof Fiber parked) Parking.wake(parked);
        else action.run();
    }

    @Override
    protected int warm() {
        return action instanceof Fiber parked ? VirtualThreads.touch(parked.thread) : 0;
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        return cancel();
    }

    @Override
    public boolean isDone() {
        return !isPending();
    }

    @Override
    public boolean isCancelled() {
        throw unsupported();
    }

    @Override
    public Void get() {
        throw unsupported();
    }

    @Override
    public Void get(long timeout, TimeUnit unit) {
        throw unsupported();
    }

    @Override
    public long getDelay(TimeUnit unit) {
        throw unsupported();
    }

    @Override
    public int compareTo(Delayed other) {
        throw unsupported();
    }

    private static UnsupportedOperationException unsupported() {
        return new UnsupportedOperationException("a virtual thread's timer can only be cancelled");
    }
}
