package io.runnext;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.diagnostics.inspect.DumpText;
import io.runnext.internal.diagnostics.inspect.Sighting;
import io.runnext.internal.jdk.JdkClock;
import io.runnext.internal.jdk.Monitors;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.Preload;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.scheduler.Simulator;
import io.runnext.internal.scheduler.Simulator.Verdict;
import io.runnext.internal.timer.Timer;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One simulation, as its caller's thread conducts it. The simulator's verdict publishes the plain fields. */
final class SimulatedRun<R extends @Nullable Object, X extends Exception> {
    private static final Instant START = Instant.ofEpochSecond(946_684_800); // 1 January 2000

    /** It asks for the caller's simulation each time, so a clock that was stored earlier follows virtual time too. */
    static final Clock CLOCK = ((InstantSource) SimulatedRun::instant).withZone(ZoneOffset.UTC);

    /** How long, in real time, a goroutine may ignore a simulation that is being ended. */
    private static final long PATIENCE_NANOS = 2_000_000_000;

    /** Goroutines that start or block again while the others unwind get another interrupt. */
    private static final int UNWINDING_ROUNDS = 3;

    private final long seed;
    private final Action<? extends R, X> body;
    private final SchedulerCore scheduler;
    private final Simulator simulator;
    private @Nullable R result;
    private @Nullable Throwable thrownByBody;

    SimulatedRun(long seed, Action<? extends R, X> body) {
        Schedulers.prepare();
        if (Simulator.current() != null) throw new IllegalStateException("simulations cannot nest");
        Preload.classes(Simulator.class, Monitors.class);
        JdkClock.redirect(SimulatedRun::nanoTime);
        this.seed = seed;
        this.body = body;
        this.scheduler = new SchedulerCore("runnext-simulation", 1, 1, Schedulers::getDefault);
        this.simulator = new Simulator(scheduler, seed);
    }

    @SuppressWarnings("NullAway") // the result is null only if the body returned that
    R perform() throws X, InterruptedException {
        try {
            simulator.start(new Spawned(this::runBody));
            Verdict verdict = simulator.awaitVerdict(Timer.NEVER);
            if (verdict == Verdict.FINISHED) return result;
            Throwable failure = verdict == null ? interruption() : explain(verdict);
            unwind();
            throw Failures.<X>rethrow(failure);
        } finally {
            simulator.terminate();
        }
    }

    private void runBody() {
        try {
            result = body.call();
        } catch (Throwable thrown) {
            thrownByBody = thrown;
            simulator.fail(thrown);
        }
        simulator.end();
    }

    private Throwable explain(Verdict verdict) {
        Throwable failure = simulator.failure();
        if (failure != null) {
            return failure == thrownByBody
                    ? failure
                    : new SimulationFailure(seed, "a goroutine threw " + failure, failure);
        }
        String what = verdict == Verdict.DEADLOCK
                ? "deadlock: all goroutines are blocked"
                : "leak: the body has returned, but goroutines remain";
        return new SimulationFailure(seed, what + stacks(), null);
    }

    /** A test's time-out ends up here, so it says what was going on. */
    private InterruptedException interruption() {
        Thread.interrupted();
        simulator.halt();
        simulator.awaitVerdict(PATIENCE_NANOS);
        return new InterruptedException("with seed " + seed + ", the simulation was interrupted" + stacks());
    }

    /** Lets the goroutines run their {@code finally} blocks. Those that cannot be interrupted are abandoned. */
    private void unwind() {
        Verdict verdict = simulator.awaitVerdict(0);
        for (int round = 0; round < UNWINDING_ROUNDS && verdict != null && verdict != Verdict.FINISHED; round++) {
            simulator.unwind();
            verdict = simulator.awaitVerdict(PATIENCE_NANOS);
        }
    }

    private String stacks() {
        var camera = new Sighting.Camera();
        List<Sighting> seen = new ArrayList<>();
        for (Fiber fiber : scheduler.fibers.snapshot()) {
            Sighting sighting = camera.take(fiber);
            if (sighting != null) seen.add(sighting);
        }
        seen.sort(Comparator.comparingLong(Sighting::id));
        return " at " + START.plusNanos(simulator.now()) + "\n" + DumpText.groups(seen);
    }

    private static Instant instant() {
        Simulator simulator = Simulator.current();
        return simulator == null ? Instant.now() : START.plusNanos(simulator.now());
    }

    private static long nanoTime() {
        Simulator simulator = Simulator.current();
        return simulator == null ? System.nanoTime() : simulator.now();
    }
}
