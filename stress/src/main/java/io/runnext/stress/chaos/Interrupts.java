package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.WaitGroup;
import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.scheduler.Fiber;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/** Endless waits of every kind, each ended by exactly one interrupt, which may come at any point on the way in. */
final class Interrupts {
    private static final int WAITS = 60;
    private static final Duration ENDLESS = Duration.ofDays(1);

    private Interrupts() {}

    static void start(Round round, SplittableRandom random) {
        round.start(Round.Cast.GOROUTINE, random, _ -> {
            for (int turn = 0; turn < 20 * WAITS; turn++) {
                Go.gosched();
                check(!Carriers.current().isInterrupted(), "another thread's interrupt stayed on the carrier");
            }
        });
        for (int i = random.nextInt(3); i >= 0; i--) {
            Channel<Thread> ready = Channel.buffered(1);
            round.start(random, own -> {
                for (int wait = 0; wait < WAITS; wait++) {
                    check(!Thread.interrupted(), "one interrupt arrived twice");
                    check(ready.trySend(Thread.currentThread()), "a wait ended without its interrupt");
                    // Only sysmon can get past a pinned wait; on the JDK's scheduler a few of them stop everything.
                    awaitInterrupt(own, own.nextInt(8) == 0 && round.isAttended() && Fiber.current() != null);
                    round.advance();
                }
                ready.close();
            });
            round.start(Round.pick(random, Round.Cast.values()), random, own -> {
                for (Thread waiter : ready) {
                    Pauses.spin(Pauses.upTo(own, 30));
                    waiter.interrupt();
                }
            });
        }
    }

    private static void awaitInterrupt(SplittableRandom random, boolean pinned) throws Exception {
        int kind = random.nextInt(10);
        try {
            if (pinned) Pauses.pinned(() -> waitEndlessly(kind % 9));
            else waitEndlessly(kind);
            throw new AssertionError("endless wait " + kind + " ended");
        } catch (InterruptedException _) {
            // As planned.
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // the mutex is dropped
    private static void waitEndlessly(int kind) throws InterruptedException {
        switch (kind) {
            case 0 -> Channel.never().receive();
            case 1 -> Channel.unbuffered().send(kind);
            case 2 -> Go.select(Channel.never().onReceiveDo(_ -> {}), Go.timeoutDo(ENDLESS, () -> {}));
            case 3 -> Go.sleep(ENDLESS);
            case 4 -> Thread.sleep(ENDLESS);
            case 5 -> new CountDownLatch(1).await();
            case 6 -> {
                var mutex = new Mutex();
                mutex.lock();
                mutex.lockInterruptibly();
            }
            case 7 -> {
                var group = new WaitGroup();
                group.add(1);
                group.await();
            }
            case 8 -> {
                var monitor = new Object();
                synchronized (monitor) {
                    while (true) monitor.wait();
                }
            }
            default -> {
                while (!Thread.interrupted()) Thread.yield(); // the interrupt meets a mount or an unmount
                throw new InterruptedException();
            }
        }
    }
}
