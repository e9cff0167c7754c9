package io.runnext.stress.chaos;

import io.runnext.Go;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Ways to let time pass, which shift an actor against the others. */
final class Pauses {
    private Pauses() {}

    /** Mostly very short, sometimes up to the limit. */
    static Duration upTo(SplittableRandom random, int micros) {
        return Duration.ofNanos(random.nextLong(1000L * micros) >> random.nextInt(8));
    }

    /** Keeps the processor, and passes no safe point of runnext's. */
    static void spin(Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        while (System.nanoTime() < end) Thread.onSpinWait();
    }

    /** Now and then yields, spins, parks or sleeps. */
    static void sometimes(SplittableRandom random) throws InterruptedException {
        switch (random.nextInt(128)) {
            case 0, 1, 2 -> Go.gosched();
            case 3, 4 -> spin(upTo(random, 50));
            case 5 -> Go.sleep(upTo(random, 300));
            case 6 -> Thread.sleep(upTo(random, 300));
            case 7 -> LockSupport.parkNanos(upTo(random, 300).toNanos());
            default -> {}
        }
    }

    /** Runs the body where a virtual thread cannot leave its carrier. */
    static void pinned(Go.Body body) throws Exception {
        Optional<Exception> thrown = StackWalker.getInstance().walk(_ -> {
            try {
                body.run();
                return Optional.empty();
            } catch (Exception e) {
                return Optional.of(e);
            }
        });
        if (thrown.isPresent()) throw thrown.get();
    }
}
