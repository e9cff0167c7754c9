package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Mutex;
import java.util.ArrayList;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Contenders for a {@link Mutex}, a monitor and a JDK lock, which park while they hold them. */
final class Locks {
    private static final int TURNS = 200;

    private final Lock lock;
    private final Condition turnTaken;
    private final Object monitor = new Object();

    /** Plain, so that a second holder loses an update. */
    private int underLock;

    private int underMonitor;
    private final AtomicInteger lockings = new AtomicInteger();
    private int lockTurn;
    private int monitorTurn;

    private Locks(Lock lock) {
        this.lock = lock;
        this.turnTaken = lock.newCondition();
    }

    static void start(Round round, SplittableRandom random) {
        var locks = new Locks(random.nextInt(4) == 0 ? new ReentrantLock() : new Mutex());
        int players = 2 + random.nextInt(6);
        var targets = new ArrayList<Target>();
        for (int i = 0; i < players; i++) {
            int seat = i;
            var target = new Target();
            targets.add(target);
            round.start(random, own -> {
                target.expose(() -> {
                    for (int turn = 0; turn < TURNS; turn++) locks.contend(own);
                });
                for (int turn = seat; turn < TURNS; turn += players) locks.takeTurn(own, turn);
            });
        }
        if (random.nextBoolean()) Target.harass(round, random, targets);
        round.atEnd(() -> {
            check(locks.underLock == locks.lockings.get(), "two threads held a lock at once");
            check(locks.underMonitor == players * TURNS, "two threads held a monitor at once");
            check(locks.lock.tryLock(), "a lock stayed locked");
        });
    }

    private void contend(SplittableRandom random) {
        if (acquire(random)) {
            int before = underLock;
            linger(random);
            underLock = before + 1;
            lock.unlock();
            lockings.incrementAndGet();
        }
        synchronized (monitor) {
            int before = underMonitor;
            linger(random);
            underMonitor = before + 1;
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // the caller unlocks
    private boolean acquire(SplittableRandom random) {
        try {
            switch (random.nextInt(5)) {
                case 0 -> {
                    return lock.tryLock();
                }
                case 1 -> {
                    return lock.tryLock(Pauses.upTo(random, 2000).toNanos(), TimeUnit.NANOSECONDS);
                }
                case 2 -> lock.lockInterruptibly();
                default -> lock.lock();
            }
            return true;
        } catch (InterruptedException _) {
            return false;
        }
    }

    private static void linger(SplittableRandom random) {
        try {
            Pauses.sometimes(random);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** The players go round in order, so each lost signal is a stall. */
    private void takeTurn(SplittableRandom random, int turn) throws InterruptedException {
        lock.lock();
        try {
            while (lockTurn != turn) turnTaken.await();
            lockTurn++;
            turnTaken.signalAll();
        } finally {
            lock.unlock();
        }
        synchronized (monitor) {
            while (monitorTurn != turn) monitor.wait(random.nextInt(2));
            monitorTurn++;
            monitor.notifyAll();
        }
    }
}
