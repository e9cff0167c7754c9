package io.runnext.stress.chaos;

import java.util.SplittableRandom;

/** The parts from which a round is mixed. Each starts actors, which check their own results. */
enum Ingredient {
    SPAWNING(false, Spawning::start),
    TRAFFIC(false, Traffic::start),
    STREAKS(false, Streaks::start),
    POKES(false, Pokes::start),
    LOCKS(false, Locks::start),
    SCOPES(false, Scopes::start),
    ALARMS(false, Alarms::start),
    INTERRUPTS(false, Interrupts::start),
    STACKS(false, Disturbances::takeStacks),
    BLOCKING(true, Blocking::start),
    SOCKETS(true, Sockets::start),
    HOGS(true, Hogs::start),
    RESIZING(false, Disturbances::resize),
    TRACING(true, Disturbances::trace),
    COLLECTING(false, Disturbances::collectGarbage);

    /** Starts an ingredient's actors, without waiting for them. */
    interface Recipe {
        void start(Round round, SplittableRandom random) throws Exception;
    }

    final boolean needsSysmon;

    @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
    final Recipe recipe;

    Ingredient(boolean needsSysmon, Recipe recipe) {
        this.needsSysmon = needsSysmon;
        this.recipe = recipe;
    }
}
