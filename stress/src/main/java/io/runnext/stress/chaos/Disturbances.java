package io.runnext.stress.chaos;

import io.runnext.Diagnostics;
import io.runnext.Trace;
import java.io.OutputStream;
import java.util.SplittableRandom;

/** What happens to a program from outside. */
final class Disturbances {
    private Disturbances() {}

    static void resize(Round round, SplittableRandom random) {
        round.disturb(random, 3000, own -> round.stage.scheduler.setMaxProcs(Stage.randomSize(own)));
    }

    /** Taking a queued thread's stack makes the JDK submit it a second time. */
    static void takeStacks(Round round, SplittableRandom random) {
        round.disturb(random, 1000, own -> {
            round.threads().stream().limit(16).forEach(Thread::getStackTrace);
            if (own.nextInt(50) == 0) Diagnostics.dump();
        });
    }

    static void trace(Round round, SplittableRandom random) {
        round.disturb(random, 2000, own -> {
            try (var _ = Trace.start(round.stage.scheduler, OutputStream.nullOutputStream())) {
                Thread.sleep(Pauses.upTo(own, 30_000));
            }
        });
    }

    /** A collection stops every thread at an odd place, and changes how parked stacks are stored. */
    static void collectGarbage(Round round, SplittableRandom random) {
        round.start(Round.Cast.PLATFORM, random, own -> {
            Thread.sleep(Pauses.upTo(own, 10_000));
            System.gc();
        });
    }
}
