package io.runnext;

import org.jspecify.annotations.Nullable;

/** A {@link Simulation} has failed. Running it again with the {@link #seed} makes it fail in the same way. */
public final class SimulationFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final long seed;

    SimulationFailure(long seed, String what, @Nullable Throwable cause) {
        super("with seed " + seed + ", " + what, cause);
        this.seed = seed;
    }

    /** The seed to give to {@link Simulation#run}. */
    public long seed() {
        return seed;
    }
}
