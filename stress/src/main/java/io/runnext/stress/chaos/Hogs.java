package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loops that never yield by themselves. Some end only when a goroutine behind them has run. */
final class Hogs {
    private Hogs() {}

    static void start(Round round, SplittableRandom random) {
        for (int i = random.nextInt(5); i >= 0; i--) {
            round.start(Round.Cast.GOROUTINE, random, own -> {
                var released = new AtomicBoolean();
                Duration nap = Pauses.upTo(own, 15_000);
                round.start(Round.Cast.GOROUTINE, own, _ -> {
                    Go.sleep(nap);
                    released.set(true);
                });
                Channel<Integer> safePoint = Channel.unbuffered();
                boolean polite = own.nextBoolean();
                while (!released.get()) {
                    if (polite) check(safePoint.tryReceive() == null, "a value from nowhere");
                }
                // By now it may have lost its processor without knowing, and these go to a revoked queue.
                for (int child = own.nextInt(300); child > 0; child--) round.start(Round.Cast.GOROUTINE, own, _ -> {});
            });
        }
    }
}
