package io.runnext.internal.scheduler;

import io.runnext.internal.timer.Timer;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A count that threads can wait on to reach zero.
 *
 * <p>It is kept as two totals that only grow, on separate cache lines, because one core often raises it while another
 * lowers it. The lowering side keeps a copy of the other total, and reads the real one only when it has caught up.
 *
 * <p><b>Ordering.</b> A waiter queues, sets {@code awaited} and then reads the totals; whoever reaches zero has written
 * its total and then reads {@code awaited}. The queue's lock guards writes to that flag.
 */
public final class Countdown {
    private static final int RELEASED = 1;

    /** With padding that keeps the next object off its cache line. */
    @SuppressWarnings("UnusedVariable")
    private static final class Total {
        static final AtomicLongFieldUpdater<Total> VALUE = AtomicLongFieldUpdater.newUpdater(Total.class, "value");

        volatile long value;

        /** Some earlier value of the other total. Racing writers may set it back, which costs only a second look. */
        volatile long otherSeen;

        private long p1, p2, p3, p4, p5, p6, p7;
    }

    private final Total raised = new Total();
    private final Total lowered = new Total();
    private final WaitQueue waiters = new WaitQueue();
    private volatile boolean awaited;

    public void raise(long amount) {
        Total.VALUE.getAndAdd(raised, amount);
    }

    /** Returns false, and changes nothing, if the count would become negative. It needs room on the stack. */
    public boolean lower(long amount) {
        while (true) {
            long before = lowered.value;
            long after = before + amount;
            boolean caughtUp = after >= lowered.otherSeen;
            if (caughtUp) {
                long total = raised.value;
                if (after > total) return false;
                lowered.otherSeen = total;
            }
            if (!Total.VALUE.compareAndSet(lowered, before, after)) continue;
            if (caughtUp && after == raised.value && awaited) release(after);
            return true;
        }
    }

    /** Returns false if the count is not zero within the time. */
    public boolean await(long nanos) throws InterruptedException {
        SafePoint.enter();
        if (Thread.interrupted()) throw new InterruptedException();
        if (isZero()) return true;
        var self = new Round();
        waiters.lock();
        self.cameAt = lowered.value;
        waiters.add(self);
        awaited = true;
        waiters.unlock();
        long now = nanos == Timer.NEVER ? 0 : Parking.now();
        boolean zero = isZero();
        if (!zero && self.await(WaitReason.WAIT_GROUP, now, Timer.deadlineAfter(now, nanos)) == RELEASED) return true;
        if (!waiters.withdraw(self) || zero) return true;
        if (Thread.interrupted()) throw new InterruptedException();
        return false;
    }

    /** Both totals only grow, so if they match in this order of reading, the count was zero at the first read. */
    private boolean isZero() {
        long done = lowered.value;
        return done == raised.value;
    }

    /**
     * Releases the waiters that came before the count was seen to be zero. A waiter carries the lowered total from when
     * it came, so one of the next round stays, and one of this round goes even if the next has begun.
     */
    private void release(long total) {
        while (true) {
            waiters.lock();
            Waiter waiter =
                    waiters.first() instanceof Round round && round.cameAt < total ? waiters.claimFirst() : null;
            if (waiters.isEmpty()) awaited = false;
            waiters.unlock();
            if (waiter == null) return;
            waiter.wake(RELEASED);
        }
    }

    private static final class Round extends Waiter {
        long cameAt;

        Round() {
            super(null);
        }
    }
}
