package io.runnext;

import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.scheduler.ParkingLock;
import io.runnext.internal.scheduler.SafePoint;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * Go's mutex. It has no owner, so any thread may unlock it, and it is not reentrant: locking it twice waits for ever.
 * Newcomers may go ahead of waiters, but once a waiter has lost for a millisecond it is handed on in order.
 */
public final class Mutex implements Lock {
    private final ParkingLock lock;

    /** An unlocked mutex. */
    public Mutex() {
        Jdk.require();
        lock = new ParkingLock();
    }

    @Override
    public void lock() {
        if (!tryLock()) lock.lockSlowly(false, Timer.NEVER);
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        tryLock(Timer.NEVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public boolean tryLock() {
        SafePoint.enter();
        return lock.tryLock();
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(time);
        if (Thread.interrupted()) throw new InterruptedException();
        if (tryLock() || (nanos > 0 && lock.lockSlowly(true, nanos))) return true;
        if (Thread.interrupted()) throw new InterruptedException();
        return false;
    }

    /**
     * Unlocks the mutex.
     *
     * @throws IllegalMonitorStateException if it is not locked
     */
    @Override
    public void unlock() {
        // No stack check: the one in lock left room at this depth, and an error here would leave the mutex locked.
        if (!lock.unlock()) throw new IllegalMonitorStateException("unlock of unlocked mutex");
    }

    /**
     * A condition without spurious wake-ups, whose {@code signal} wakes the oldest waiter. As in Go, waiting needs the
     * mutex locked, and signalling does not.
     */
    @Override
    public Condition newCondition() {
        return new MutexCondition(this);
    }

    /** Whether it is locked now. This is for monitoring, not for deciding. */
    public boolean isLocked() {
        return lock.isLocked();
    }

    /**
     * Locks without fail, for a condition's waiter, whose caller will unlock in any case. The wait has checked for room
     * on the stack.
     */
    void relock() {
        while (!lock.tryLock()) {
            try {
                if (lock.lockSlowly(false, Timer.NEVER)) return;
            } catch (OutOfMemoryError _) {
                SafePoint.poll(); // the holder may need this processor
            }
        }
    }
}
