package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Alarm;
import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Ticker;
import io.runnext.VoidAction;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Timers that race with their cancellation. Each either goes off or is stopped, and none goes off early. */
final class Alarms {
    private Alarms() {}

    static void start(Round round, SplittableRandom random) {
        for (int i = random.nextInt(6); i >= 0; i--) {
            round.start(random, own -> {
                for (int repeat = 0; repeat < 40; repeat++) {
                    switch (own.nextInt(4)) {
                        case 0 -> raceFunction(round, own);
                        case 1 -> raceReset(own);
                        case 2 -> tick(own);
                        default -> sleep(own);
                    }
                    round.advance();
                }
            });
        }
    }

    private static void raceFunction(Round round, SplittableRandom random) throws InterruptedException {
        var outcomes = new AtomicInteger();
        var ran = new CountDownLatch(1);
        Alarm alarm = Alarm.afterFunc(Pauses.upTo(random, 200), () -> {
            check(outcomes.incrementAndGet() == 1, "an alarm ran twice, or after it was stopped");
            ran.countDown();
        });
        Pauses.spin(Pauses.upTo(random, 200));
        if (alarm.stop()) check(outcomes.incrementAndGet() == 1, "an alarm that had run was stopped");
        else ran.await();
        round.advance();
    }

    private static void raceReset(SplittableRandom random) throws InterruptedException {
        Alarm alarm = Alarm.after(Pauses.upTo(random, 200));
        Go.sleep(Pauses.upTo(random, 200));
        Duration delay = Pauses.upTo(random, 1000);
        takesAtLeast(delay, () -> {
            check(alarm.reset(delay), "an alarm that nobody received from was not pending");
            alarm.receive();
        });
        check(!alarm.stop() && alarm.tryReceive() == null, "an alarm delivered twice");
    }

    private static void tick(SplittableRandom random) throws InterruptedException {
        Duration period = Pauses.upTo(random, 300).plusNanos(20_000);
        takesAtLeast(period.multipliedBy(3), () -> {
            try (Ticker ticker = Ticker.every(period)) {
                for (int i = 0; i < 3; i++) ticker.receive();
            }
        });
    }

    private static void sleep(SplittableRandom random) throws InterruptedException {
        Duration delay = Pauses.upTo(random, 6000);
        takesAtLeast(delay, () -> {
            switch (random.nextInt(3)) {
                case 0 -> Go.sleep(delay);
                case 1 -> Thread.sleep(delay);
                default -> Go.select(Channel.never().onReceiveDo(_ -> {}), Go.timeoutDo(delay, () -> {}));
            }
        });
    }

    private static void takesAtLeast(Duration least, VoidAction<RuntimeException> action) throws InterruptedException {
        long start = System.nanoTime();
        action.run();
        long took = System.nanoTime() - start;
        check(took >= least.toNanos(), "a wait of %d ns ended after %d", least.toNanos(), took);
    }
}
