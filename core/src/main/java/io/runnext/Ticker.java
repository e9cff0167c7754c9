package io.runnext;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.channel.Conduit;
import io.runnext.internal.channel.Pulse;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A channel that delivers the due time of a tick in every period. A slow reader loses ticks, and the later ones stay in
 * phase. After {@link #stop} or {@link #reset} no earlier tick arrives. A ticker that nothing refers to is collected.
 */
public final class Ticker extends ReceiveChannel<Instant> implements AutoCloseable {
    private final Pulse pulse;

    private Ticker(Conduit conduit) {
        super(conduit);
        pulse = new Pulse(conduit);
    }

    /**
     * A ticker whose first tick is one period from now.
     *
     * @throws IllegalArgumentException unless the period is positive
     */
    public static Ticker every(Duration period) {
        Go.enter();
        var ticker = new Ticker(new Conduit(0));
        ticker.reset(period);
        return ticker;
    }

    /**
     * Starts again from now with a new period, even after a stop.
     *
     * @throws IllegalArgumentException unless the period is positive
     */
    public void reset(Duration period) {
        long nanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(period, "period"));
        if (nanos <= 0) throw new IllegalArgumentException("a ticker's period must be positive, not " + period);
        Go.enter();
        pulse.reset(Schedulers.current(), Go.clock().instant(), nanos, nanos);
    }

    /** Ends the ticks. As in Go the channel stays open, so a receiver goes on waiting. */
    public void stop() {
        Go.enter();
        pulse.stop();
    }

    /** The same as {@link #stop}, for try-with-resources. */
    @Override
    public void close() {
        stop();
    }
}
