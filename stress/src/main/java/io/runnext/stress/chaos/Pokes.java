package io.runnext.stress.chaos;

import io.runnext.Channel;
import io.runnext.Go;
import java.io.IOException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Single pieces of work that arrive just as the machines go to sleep, with nothing behind them. Each is awaited before
 * the next, so a lost wake-up stops everything.
 */
final class Pokes {
    private static final int POKES = 300;

    private Pokes() {}

    static void start(Round round, SplittableRandom random) throws IOException {
        if (random.nextBoolean()) Sockets.openPoller(round, random);
        if (random.nextBoolean()) round.start(Round.Cast.PLATFORM, random, own -> fromOutside(round, own));
        else round.start(Round.Cast.GOROUTINE, random, own -> fromInside(round, own));
    }

    private static void fromOutside(Round round, SplittableRandom random) throws InterruptedException {
        var answers = new AtomicInteger();
        Channel<Integer> requests = Channel.buffered(1);
        round.start(Round.Cast.GOROUTINE, random, _ -> requests.forEach(_ -> answers.incrementAndGet()));
        for (int poke = 1; poke <= POKES; poke++) {
            Duration nap = Pauses.upTo(random, 100);
            switch (random.nextInt(4)) {
                case 0 -> round.stage.scheduler.go(answers::incrementAndGet);
                case 1 ->
                    round.stage.scheduler.go(() -> {
                        Go.sleep(nap);
                        answers.incrementAndGet();
                    });
                default -> requests.send(poke);
            }
            awaitAnswer(round, answers, poke);
            Pauses.spin(Pauses.upTo(random, 40));
        }
        requests.close();
    }

    /** The poker keeps its machine, so another must come for the work. */
    private static void fromInside(Round round, SplittableRandom random) throws InterruptedException {
        var answers = new AtomicInteger();
        for (int poke = 1; poke <= POKES; poke++) {
            int expected = poke;
            if (random.nextInt(4) == 0) Go.afterFunc(Pauses.upTo(random, 100), answers::incrementAndGet);
            else Go.go(answers::incrementAndGet);
            if (round.keepsSpareProcessor() && random.nextBoolean()) awaitAnswer(round, answers, poke);
            else Go.blocking(() -> awaitAnswer(round, answers, expected));
            Pauses.spin(Pauses.upTo(random, 40));
        }
    }

    /** Spins at first, so that the next poke meets the machine on its way to sleep. */
    private static void awaitAnswer(Round round, AtomicInteger answers, int expected) {
        for (int spins = 0; answers.get() < expected; spins++) {
            if (spins < 2000) Thread.onSpinWait();
            else Libc.sleep(20);
        }
        round.advance();
    }
}
