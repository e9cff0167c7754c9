package io.runnext;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.channel.Conduit;
import io.runnext.internal.channel.Pulse;
import io.runnext.internal.scheduler.DelayedStart;
import io.runnext.internal.scheduler.ResettableTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/**
 * Go's {@code Timer}: a channel that delivers its due time once. It is never closed. After {@link #stop} or
 * {@link #reset} no earlier value arrives, and an alarm that nothing refers to is collected even if it is still set.
 */
public final class Alarm extends ReceiveChannel<Instant> {
    private final ResettableTimer timer;

    /** Sets the timer to a number of nanoseconds, with the result of {@link #reset}. */
    private final LongPredicate setter;

    private Alarm(Conduit conduit, ResettableTimer timer, LongPredicate setter, Duration delay) {
        super(conduit);
        this.timer = timer;
        this.setter = setter;
        reset(delay);
    }

    /** An alarm that is due after the delay, or at once if that is zero or negative. */
    public static Alarm after(Duration delay) {
        Go.enter();
        var conduit = new Conduit(0);
        var pulse = new Pulse(conduit);
        return new Alarm(
                conduit,
                pulse,
                nanos -> pulse.reset(Schedulers.current(), Go.clock().instant(), nanos, 0),
                delay);
    }

    /** An alarm that starts the body as a new goroutine when it is due, and delivers nothing. */
    public static Alarm afterFunc(Duration delay, Go.Body body) {
        Objects.requireNonNull(body, "body");
        Go.enter();
        var start = new DelayedStart();
        return new Alarm(
                new Conduit(0), start, nanos -> start.reset(Schedulers.current(), nanos, new Spawned(body)), delay);
    }

    /** Returns true if this call kept the value from being received, or the body from starting. */
    public boolean stop() {
        Go.enter();
        return timer.stop();
    }

    /** Stops the alarm and sets it anew, whether or not it has gone off. Returns what {@link #stop} would have. */
    public boolean reset(Duration delay) {
        long nanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(delay, "delay"));
        Go.enter();
        return setter.test(nanos);
    }
}
