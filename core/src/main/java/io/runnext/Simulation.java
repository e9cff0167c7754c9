package io.runnext;

import io.runnext.internal.scheduler.Simulator;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs concurrent code repeatably, for tests. The goroutines share one processor, a seed decides which runs next and
 * which case a select takes, and the clock jumps to the next timer whenever all are blocked. It starts at midnight UTC
 * on 1 January 2000. A goroutine may lose its turn at any runnext operation, and nowhere else unless it blocks.
 *
 * <p>Everything in this package follows the virtual clock. With the agent, {@code Thread.sleep} and the timed waits of
 * the JDK's locks and futures do too; without it, those take their real time. {@code System.nanoTime} and
 * {@code Instant.now()} are always real, so use {@link Go#clock}. Sockets and threads outside are not simulated.
 */
public final class Simulation {
    private Simulation() {}

    /**
     * Runs the body as the first goroutine of a new simulation, and throws what it throws.
     *
     * @throws SimulationFailure on a deadlock, if a goroutine cannot end once the body has returned, or if another
     *     goroutine throws an exception that nobody waits for
     * @throws IllegalStateException within another simulation
     */
    public static <X extends Exception> void run(long seed, VoidAction<X> body) throws X, InterruptedException {
        Simulation.<@Nullable Void, X>call(seed, Case.returningNull(body));
    }

    /** Like {@link #run}, with a result. */
    public static <R extends @Nullable Object, X extends Exception> R call(long seed, Action<? extends R, X> body)
            throws X, InterruptedException {
        return new SimulatedRun<R, X>(seed, Objects.requireNonNull(body, "body")).perform();
    }

    /**
     * Runs the body once for each seed from 1 to {@code seeds}. It must make all its state afresh each time.
     *
     * @throws SimulationFailure for the first seed that fails, with whatever the body threw as its cause
     */
    public static void explore(int seeds, Go.Body body) throws InterruptedException {
        if (seeds < 1) throw new IllegalArgumentException("explore needs 1 or more seeds, not " + seeds);
        Objects.requireNonNull(body, "body");
        for (long seed = 1; seed <= seeds; seed++) {
            long current = seed;
            run(seed, () -> {
                try {
                    body.run();
                } catch (Throwable thrown) {
                    throw new SimulationFailure(current, "the body threw " + thrown, thrown);
                }
            });
        }
    }

    /**
     * Waits until every other goroutine is blocked, without moving the clock: Go's {@code synctest.Wait}.
     *
     * @throws IllegalStateException outside a simulation
     */
    public static void awaitIdle() throws InterruptedException {
        Go.enter();
        simulator().awaitIdle();
    }

    /**
     * Random numbers that follow the seed, for the goroutines of this simulation.
     *
     * @throws IllegalStateException outside a simulation
     */
    public static RandomGenerator random() {
        Go.enter();
        return simulator().userRandom();
    }

    private static Simulator simulator() {
        Simulator simulator = Simulator.current();
        if (simulator == null) throw new IllegalStateException("the caller is not in a simulation");
        return simulator;
    }
}
