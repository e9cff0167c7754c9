package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Scope;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** Nested scopes that end in every way. None may close before its goroutines have ended, or lose a failure. */
final class Scopes {
    private enum Ending {
        SUCCESS,
        FAILURE,
        CANCEL,
        TIMEOUT,
        ABANDON
    }

    private static final class Planned extends Exception {}

    private Scopes() {}

    static void start(Round round, SplittableRandom random) {
        for (int i = random.nextInt(4); i >= 0; i--) {
            round.start(Round.Cast.GOROUTINE, random, own -> {
                for (int repeat = 0; repeat < 15; repeat++) {
                    nest(own, 2);
                    round.advance();
                }
            });
        }
    }

    private static void nest(SplittableRandom random, int depth) throws Exception {
        Ending ending = Round.pick(random, Ending.values());
        var active = new AtomicInteger();
        try (Scope scope = ending == Ending.TIMEOUT ? Scope.withTimeout(Pauses.upTo(random, 2000)) : Scope.open()) {
            for (int i = random.nextInt(4); i >= 0; i--) {
                SplittableRandom own = random.split();
                scope.go(() -> {
                    active.incrementAndGet();
                    try {
                        if (depth > 0 && own.nextBoolean()) nest(own, depth - 1);
                        if (ending != Ending.SUCCESS) Channel.never().receive();
                    } finally {
                        active.decrementAndGet();
                    }
                });
            }
            Pauses.sometimes(random);
            end(scope, ending, depth == 2);
        } finally {
            check(active.get() == 0, "a scope closed before its goroutines had ended");
        }
    }

    /** An outer scope's cancellation may overtake any ending, so only the outermost has a certain result. */
    private static void end(Scope scope, Ending ending, boolean outermost) throws Exception {
        if (ending == Ending.ABANDON) return;
        if (ending == Ending.CANCEL) scope.cancel();
        if (ending == Ending.FAILURE) {
            scope.go(() -> {
                throw new Planned();
            });
        }
        Ending seen = Ending.SUCCESS;
        try {
            if (outermost) scope.join();
            else Go.uninterruptibly(scope::join);
        } catch (Planned _) {
            seen = Ending.FAILURE;
        } catch (CancellationException _) {
            seen = Ending.CANCEL;
        } catch (TimeoutException _) {
            seen = Ending.TIMEOUT;
        }
        if (outermost) check(seen == ending, "a scope ended with %s instead of %s", seen, ending);
    }
}
