package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import java.time.Duration;
import java.util.SplittableRandom;

/** Goroutines that hold their machine in native calls and pinned waits, and then go on as if nothing had happened. */
final class Blocking {
    private Blocking() {}

    static void start(Round round, SplittableRandom random) {
        for (int i = random.nextInt(10); i >= 0; i--) {
            round.start(Round.Cast.GOROUTINE, random, own -> {
                for (int repeat = 0; repeat < 8; repeat++) {
                    block(own);
                    round.advance();
                }
            });
        }
    }

    /** The helper is queued behind the blocked goroutine, so some waits end only if the processor is taken away. */
    private static void block(SplittableRandom random) throws Exception {
        Channel<Integer> answer = Channel.buffered(random.nextInt(2));
        int micros = random.nextInt(3000);
        Go.go(() -> answer.send(micros));
        Go.Body receive = () -> check(answer.receive() == micros, "a blocked goroutine got another's answer");
        switch (random.nextInt(6)) {
            case 0 -> Libc.sleep(micros);
            case 1 -> Go.blocking(() -> Libc.sleep(micros));
            case 2 -> Go.blocking(() -> Thread.sleep(Duration.ofNanos(1000L * micros)));
            case 3 -> Pauses.pinned(() -> Go.sleep(Duration.ofNanos(1000L * micros)));
            case 4 -> Pauses.pinned(() -> Go.blocking(() -> Libc.sleep(micros)));
            default -> {
                Pauses.pinned(receive);
                return;
            }
        }
        receive.run();
    }
}
