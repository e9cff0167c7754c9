package io.runnext;

import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.scheduler.Countdown;
import io.runnext.internal.scheduler.Goroutine;
import io.runnext.internal.scheduler.SafePoint;
import io.runnext.internal.timer.Timer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Waits for a number of things to finish. It can be used again once its waiters have returned. A {@link #done} happens
 * before the return of each {@link #await} that it ends.
 */
public final class WaitGroup {
    private final Countdown countdown;
    private final Failures failures = new Failures();

    /** A group whose count is zero. */
    public WaitGroup() {
        Jdk.require();
        countdown = new Countdown();
    }

    /**
     * Changes the count.
     *
     * @throws IllegalStateException if that would make it negative; the count then stays as it was
     */
    public void add(int delta) {
        SafePoint.enter();
        if (delta >= 0) raise(delta);
        else if (!countdown.lower(-(long) delta)) throw new IllegalStateException("negative WaitGroup counter");
    }

    /** Takes one off the count. */
    public void done() {
        add(-1);
    }

    /** Runs the body in a new goroutine, which counts until it ends. What it throws goes to {@link #await}. */
    public void go(Go.Body body) {
        Objects.requireNonNull(body, "body");
        SafePoint.enter();
        var member = new Member(this, body);
        raise(1);
        try {
            Go.spawn(member);
        } catch (RuntimeException | OutOfMemoryError e) {
            countdown.lower(1);
            throw e;
        }
    }

    /**
     * Waits until the count is zero. Then, if a body given to {@link #go} has failed, it throws that failure, with
     * later ones suppressed: an unchecked one as it is, and a checked one as the cause of a
     * {@link java.util.concurrent.CompletionException}. It does so until the group is used again.
     */
    public void await() throws InterruptedException {
        countdown.await(Timer.NEVER);
        failures.throwIfAny();
    }

    /** Like {@link #await()}, but returns false if the count is not zero in time. */
    public boolean await(Duration timeout) throws InterruptedException {
        Objects.requireNonNull(timeout, "timeout");
        if (!countdown.await(TimeUnit.NANOSECONDS.convert(timeout))) return false;
        failures.throwIfAny();
        return true;
    }

    private void raise(int amount) {
        failures.forgetIfThrown();
        countdown.raise(amount);
    }

    private static final class Member extends Goroutine {
        private final WaitGroup group;
        private final Go.Body body;

        Member(WaitGroup group, Go.Body body) {
            this.group = group;
            this.body = body;
        }

        @Override
        protected void run() {
            try {
                body.run();
            } catch (Throwable thrown) {
                group.failures.add(thrown);
            } finally {
                if (!group.countdown.lower(1))
                    group.failures.add(new IllegalStateException("negative WaitGroup counter"));
            }
        }

        @Override
        public Object body() {
            return body;
        }
    }
}
