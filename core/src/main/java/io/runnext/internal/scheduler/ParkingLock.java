package io.runnext.internal.scheduler;

import io.runnext.internal.timer.Timer;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * The workings of {@code Mutex}. Normally a woken waiter competes with newcomers, which keeps the lock busy. Once a
 * waiter has lost after a millisecond of waiting, the lock is <i>starving</i>: it passes straight from each holder to
 * the first waiter, until that is the last one or has not waited long.
 *
 * <p><b>Ownership.</b> {@code state} changes by CAS. Its QUEUED and STARVING bits change only under the queue's lock,
 * together with the queue.
 *
 * <p><b>Invariants.</b> If the lock is free and QUEUED, then WOKEN is set, and that waiter will take the lock, queue
 * again or pass the duty on. STARVING implies LOCKED and QUEUED.
 */
public final class ParkingLock {
    private static final int LOCKED = 1;
    private static final int QUEUED = 2;
    private static final int WOKEN = 4;
    private static final int STARVING = 8;

    /** A waiter's outcomes. */
    private static final int COMPETE = 1;

    private static final int GRANTED = 2;

    private static final long STARVATION_NANOS = 1_000_000;
    private static final int SPIN_ROUNDS = 4;
    private static final int PAUSES = 30;
    private static final AtomicIntegerFieldUpdater<ParkingLock> STATE =
            AtomicIntegerFieldUpdater.newUpdater(ParkingLock.class, "state");

    private static final class Contender extends Waiter {
        final long since;

        Contender(long since) {
            super(null);
            this.since = since;
        }
    }

    private final WaitQueue waiters = new WaitQueue();
    private volatile int state;

    /** For deadlock reports only. A number, because storing a reference costs a collector barrier. */
    private long lockerThreadId;

    public boolean tryLock() {
        int seen = state;
        while ((seen & LOCKED) == 0) {
            if (STATE.compareAndSet(this, seen, seen | LOCKED)) return locked();
            seen = state;
        }
        return false;
    }

    /**
     * Waits for the lock, after {@link #tryLock} has failed. Returns false when the time is up or, if interruptible, on
     * an interrupt, whose flag stays set. Meanwhile this is the thread's {@code LockSupport} blocker.
     */
    public boolean lockSlowly(boolean interruptible, long nanos) {
        if (spin()) return true;
        long since = Parking.now();
        long deadline = Timer.deadlineAfter(since, nanos);
        LockSupport.setCurrentBlocker(this);
        try {
            return contend(since, deadline, interruptible);
        } finally {
            LockSupport.setCurrentBlocker(null);
        }
    }

    /** Returns false, and changes nothing, if the lock is free. */
    public boolean unlock() {
        while (true) {
            int seen = state;
            if ((seen & LOCKED) == 0) return false;
            boolean nobodyToWake = (seen & QUEUED) == 0 || (seen & (WOKEN | STARVING)) == WOKEN;
            if (nobodyToWake ? STATE.compareAndSet(this, seen, seen & ~LOCKED) : unlockForWaiter(seen)) return true;
        }
    }

    public boolean isLocked() {
        return (state & LOCKED) != 0;
    }

    /** The id of the thread that took the lock, or zero if it is free. Racy. */
    public long lockerThreadId() {
        return isLocked() ? lockerThreadId : 0;
    }

    private boolean locked() {
        lockerThreadId = Thread.currentThread().threadId();
        return true;
    }

    private boolean spin() {
        for (int round = 0; round < SPIN_ROUNDS && (state & STARVING) == 0 && Parking.canSpin(); round++) {
            for (int i = 0; i < PAUSES; i++) Thread.onSpinWait();
            if (tryLock()) return true;
        }
        return false;
    }

    private boolean contend(long since, long deadline, boolean interruptible) {
        boolean woken = false;
        for (long now = since; ; now = Parking.now()) {
            Contender self;
            try {
                self = new Contender(since);
            } catch (OutOfMemoryError e) {
                if (woken) passOn();
                throw e;
            }
            if (lockOrEnqueue(self, woken, now - since > STARVATION_NANOS)) return locked();
            int outcome = interruptible
                    ? self.await(WaitReason.MUTEX, now, deadline)
                    : self.awaitUninterruptibly(WaitReason.MUTEX);
            if (outcome == Waiter.WAITING) {
                if (withdraw(self)) return false;
                outcome = self.awaitUninterruptibly(WaitReason.MUTEX);
            }
            if (outcome == GRANTED) return locked();
            woken = true;
        }
    }

    /** A waiter that was woken and has lost goes back to the front. */
    private boolean lockOrEnqueue(Contender self, boolean woken, boolean starved) {
        waiters.lock();
        int seen;
        int next;
        do {
            seen = state;
            next = (seen & LOCKED) == 0 ? seen | LOCKED : seen | QUEUED | (starved ? STARVING : 0);
        } while (!STATE.compareAndSet(this, seen, woken ? next & ~WOKEN : next));
        boolean won = (seen & LOCKED) == 0;
        if (!won && woken) waiters.addFirst(self);
        else if (!won) waiters.add(self);
        waiters.unlock();
        return won;
    }

    /** Returns false if the state is no longer the one seen. */
    private boolean unlockForWaiter(int seen) {
        boolean handOff = (seen & STARVING) != 0;
        long now = handOff ? Parking.now() : 0;
        waiters.lock();
        boolean unlocked = STATE.compareAndSet(this, seen, handOff ? seen : (seen & ~LOCKED) | WOKEN);
        Waiter first = unlocked ? waiters.claimFirst() : null;
        if (handOff && first instanceof Contender taker && now - taker.since < STARVATION_NANOS) clear(STARVING);
        noteIfEmpty();
        waiters.unlock();
        if (first != null) first.wake(handOff ? GRANTED : COMPETE);
        return unlocked;
    }

    /** Hands a woken waiter's duty to the next one. */
    private void passOn() {
        waiters.lock();
        Waiter first = waiters.claimFirst();
        if (first == null) clear(WOKEN);
        noteIfEmpty();
        waiters.unlock();
        if (first != null) first.wake(COMPETE);
    }

    private boolean withdraw(Waiter self) {
        waiters.lock();
        boolean removed = waiters.remove(self);
        noteIfEmpty();
        waiters.unlock();
        return removed;
    }

    private void noteIfEmpty() {
        if (waiters.isEmpty()) clear(QUEUED | STARVING);
    }

    private void clear(int bits) {
        int seen;
        do {
            seen = state;
        } while ((seen & bits) != 0 && !STATE.compareAndSet(this, seen, seen & ~bits));
    }
}
