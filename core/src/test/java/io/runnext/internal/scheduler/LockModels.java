package io.runnext.internal.scheduler;

import static io.runnext.internal.Models.explore;
import static io.runnext.internal.Models.race;
import static io.runnext.internal.Models.require;

import io.runnext.internal.Models;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.atomic.AtomicInteger;

/** The mutex and the wait group's count. */
public final class LockModels {
    private LockModels() {}

    public static void theMutexExcludesAndWakesEveryWaiter() {
        explore(() -> {
            var lock = new ParkingLock();
            int[] count = {0};
            race(() -> increment(lock, count), () -> increment(lock, count), () -> increment(lock, count));
            require(count[0] == 3 && !lock.isLocked(), "one holder at a time");
        });
    }

    public static void aWaiterThatLosesToANewcomerIsWokenAgain() {
        explore(() -> {
            var lock = new ParkingLock();
            lock.tryLock();
            race(() -> increment(lock, new int[1]), () -> {
                lock.unlock();
                if (lock.tryLock()) lock.unlock();
            });
        });
    }

    public static void aWaiterThatGivesUpStrandsNobodyBehindIt() {
        explore(() -> {
            var lock = new ParkingLock();
            lock.tryLock();
            race(
                    lock::unlock,
                    () -> {
                        Thread.currentThread().interrupt();
                        if (lock.lockSlowly(true, Timer.NEVER)) lock.unlock();
                        Thread.interrupted();
                    },
                    () -> increment(lock, new int[1]));
            require(!lock.isLocked(), "the lock ends up free");
        });
    }

    public static void theLastDoneReleasesAWaiterThatIsJustArriving() {
        explore(() -> {
            var countdown = new Countdown();
            var done = new AtomicInteger();
            countdown.raise(2);
            Models.Party member = () -> {
                done.incrementAndGet();
                require(countdown.lower(1), "the count is not negative");
            };
            race(() -> require(countdown.await(Timer.NEVER) && done.get() == 2, "await waits for all"), member, member);
        });
    }

    private static void increment(ParkingLock lock, int[] count) {
        if (!lock.tryLock()) lock.lockSlowly(false, Timer.NEVER);
        count[0]++;
        lock.unlock();
    }
}
