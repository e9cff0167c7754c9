package io.runnext;

import io.runnext.internal.scheduler.Parking;
import io.runnext.internal.scheduler.SafePoint;
import io.runnext.internal.scheduler.WaitQueue;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.scheduler.Waiter;
import io.runnext.internal.timer.Timer;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/** A waiter queues before it unlocks the mutex, so no signal can fall in between. The queue's lock guards the count. */
@SuppressWarnings("WaitNotInLoop") // these are the waits that callers put in loops
final class MutexCondition implements Condition {
    private static final int SIGNALLED = 1;

    private static final class Ticket extends Waiter {
        long number;

        Ticket() {
            super(null);
        }
    }

    private final Mutex mutex;
    private final WaitQueue waiters = new WaitQueue();
    private long tickets;

    MutexCondition(Mutex mutex) {
        this.mutex = mutex;
    }

    @Override
    public void await() throws InterruptedException {
        await(Timer.NEVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public void awaitUninterruptibly() {
        enqueueAndUnlock().awaitUninterruptibly(WaitReason.CONDITION);
        mutex.relock();
    }

    @Override
    public long awaitNanos(long nanos) throws InterruptedException {
        long start = Parking.now();
        await(nanos, TimeUnit.NANOSECONDS);
        return Math.max(nanos, 0) - (Parking.now() - start);
    }

    @Override
    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        long now = Parking.now();
        long deadline = Timer.deadlineAfter(now, unit.toNanos(time));
        if (Thread.interrupted()) throw new InterruptedException();
        Ticket self = enqueueAndUnlock();
        boolean signalled = self.await(WaitReason.CONDITION, now, deadline) == SIGNALLED || !waiters.withdraw(self);
        mutex.relock();
        if (!signalled && Thread.interrupted()) throw new InterruptedException();
        return signalled;
    }

    @Override
    @SuppressWarnings("JavaUtilDate") // the interface's choice
    public boolean awaitUntil(Date deadline) throws InterruptedException {
        return await(Math.max(deadline.getTime(), 0) - Go.clock().millis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void signal() {
        SafePoint.enter();
        wakeOldest(Long.MAX_VALUE);
    }

    @Override
    public void signalAll() {
        SafePoint.enter();
        waiters.lock();
        long present = tickets;
        waiters.unlock();
        while (wakeOldest(present)) {}
    }

    private Ticket enqueueAndUnlock() {
        SafePoint.enter();
        if (!mutex.isLocked()) throw new IllegalMonitorStateException("await on a condition of an unlocked mutex");
        var self = new Ticket();
        waiters.lock();
        self.number = tickets++;
        waiters.add(self);
        waiters.unlock();
        mutex.unlock();
        return self;
    }

    private boolean wakeOldest(long beforeTicket) {
        waiters.lock();
        Waiter oldest =
                waiters.first() instanceof Ticket first && first.number < beforeTicket ? waiters.claimFirst() : null;
        waiters.unlock();
        if (oldest != null) oldest.wake(SIGNALLED);
        return oldest != null;
    }
}
