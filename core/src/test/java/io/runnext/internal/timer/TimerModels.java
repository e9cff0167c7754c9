package io.runnext.internal.timer;

import static io.runnext.internal.Models.explore;
import static io.runnext.internal.Models.race;
import static io.runnext.internal.Models.require;

import java.util.concurrent.atomic.AtomicInteger;

/** A timer's cancellation against its firing, and against its move to another wheel. */
public final class TimerModels {
    private static final long DUE = 1_000;

    private static final class Counted extends Timer {
        final AtomicInteger outcomes = new AtomicInteger();

        @Override
        public void fire() {
            outcomes.incrementAndGet();
        }

        void tryCancel() {
            if (cancel()) outcomes.incrementAndGet();
        }
    }

    private TimerModels() {}

    public static void aTimerFiresOrIsCancelledOnce() {
        explore(() -> {
            var wheel = new TimerWheel();
            var timer = new Counted();
            wheel.add(timer, 0, DUE);
            race(timer::tryCancel, () -> fire(wheel), timer::tryCancel);
            require(timer.outcomes.get() == 1 && wheel.size() == 0, "it has one outcome");
        });
    }

    public static void cancellationFollowsATimerToItsNewWheel() {
        explore(() -> {
            var closing = new TimerWheel();
            var heir = new TimerWheel();
            var timer = new Counted();
            closing.add(timer, 0, DUE);
            race(() -> require(timer.cancel(), "a pending timer can be cancelled"), () -> {
                closing.close();
                closing.moveTo(heir);
            });
            require(closing.size() == 0 && heir.size() == 0, "it is in no wheel");
        });
    }

    private static void fire(TimerWheel wheel) {
        Timer due = wheel.pollDue(DUE);
        if (due != null) due.fire();
    }
}
