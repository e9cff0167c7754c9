package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.jdk.Mounting;
import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One wait of one thread of any kind, usually in a {@link WaitQueue}.
 *
 * <p>A waker takes it from the queue under the queue's lock, sets {@code value}, and after unlocking calls
 * {@link #wake}. A thread that gives up takes the lock too: if it is still queued, nothing has happened; if not, its
 * outcome is on its way. So an operation either happens or fails, never both.
 *
 * <p><b>Ordering.</b> {@code outcome} is released after {@code value} is written, and acquired before it is read.
 */
public class Waiter {
    /** The outcome so far of a wait that nobody has ended. Wakers choose their own positive numbers. */
    public static final int WAITING = 0;

    private static final AtomicIntegerFieldUpdater<Waiter> OUTCOME =
            AtomicIntegerFieldUpdater.newUpdater(Waiter.class, "outcome");

    /** A platform thread takes tens of microseconds to park and wake, so it first spins for a few. */
    private static final int PLATFORM_SPINS = SpinLock.MULTICORE ? 128 : 0;

    /** What the waiter brings, or is given. */
    public @Nullable Object value;

    /** One more bit that a waker can give it, in the same way. */
    public boolean marked;

    /** Links, guarded by the queue's lock. */
    @Nullable
    Waiter next;

    @Nullable
    Waiter previous;

    private final Thread thread = Thread.currentThread();
    private volatile int outcome;

    public Waiter(@Nullable Object value) {
        this.value = value;
    }

    /**
     * A waiter for the caller, who must be done with the last one and must {@link #finish} this one. A goroutine uses the
     * same one for each wait.
     */
    public static Waiter reused(@Nullable Object value) {
        Fiber fiber = Fiber.current();
        Waiter waiter = fiber == null ? null : fiber.waiter;
        if (waiter != null) {
            if (value != null) waiter.value = value;
            return waiter;
        }
        waiter = new Waiter(value);
        if (fiber != null) fiber.waiter = waiter;
        return waiter;
    }

    /** Returns its value and readies it for another wait. No waker may still be due to wake it. */
    public final @Nullable Object finish() {
        Object result = value;
        value = null;
        marked = false;
        OUTCOME.lazySet(this, WAITING);
        return result;
    }

    /** Whether a waker that has just dequeued it may use it. Only a waiter in several queues can say no. */
    protected boolean claim() {
        return true;
    }

    /** Ends the wait. */
    public void wake(int result) {
        OUTCOME.lazySet(this, result);
        Parking.wake(thread);
    }

    /** Returns the outcome, or {@link #WAITING} if the thread is interrupted. It leaves the interrupt flag set. */
    public final int await(WaitReason reason) {
        return await(reason, 0, Timer.NEVER);
    }

    /** The same, but also returns {@link #WAITING} at the deadline. Both times are from {@link Parking#now}. */
    public final int await(WaitReason reason, long now, long deadline) {
        Fiber fiber = Fiber.of(thread);
        if (fiber == null) {
            try {
                return awaitOutside(now, deadline);
            } catch (StackOverflowError e) {
                return awaitPinned(deadline);
            }
        }
        Observer observer = fiber.scheduler.observer;
        if (observer != null) observer.waitBegins(fiber, reason);
        fiber.waitReason = reason.code;
        try {
            if (deadline == Timer.NEVER) {
                while (outcome == WAITING && !thread.isInterrupted()) Mounting.park(thread);
            } else {
                awaitTimed(fiber, now, deadline);
            }
        } catch (StackOverflowError e) {
            awaitPinned(deadline);
        }
        fiber.waitReason = 0;
        if (observer != null) observer.waitEnded(fiber, reason);
        return outcome;
    }

    /** Returns the outcome, however long that takes. An interrupt stays pending. */
    public final int awaitUninterruptibly(WaitReason reason) {
        boolean interrupted = false;
        while (outcome == WAITING) {
            interrupted |= Thread.interrupted();
            await(reason);
        }
        if (interrupted) thread.interrupt();
        return outcome;
    }

    private void awaitTimed(Fiber fiber, long start, long deadline) {
        for (long now = start; now < deadline && outcome == WAITING && !thread.isInterrupted(); now = Parking.now()) {
            try {
                Parking.parkUntil(fiber, now, deadline);
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(deadline - now); // the caller is queued, so it must not throw
            }
            if (outcome != WAITING) return; // saves a clock reading
        }
    }

    /**
     * Leaving the carrier takes stack in proportion to the frames that the JVM must save, so no check beforehand covers
     * it. The caller is queued by now and must not throw, so it keeps its carrier instead.
     */
    private int awaitPinned(long deadline) {
        Carriers.pin();
        try {
            return awaitOutside(Parking.now(), deadline);
        } finally {
            Carriers.unpin();
        }
    }

    private int awaitOutside(long start, long deadline) {
        if (!thread.isVirtual()) {
            for (int i = 0; i < PLATFORM_SPINS && outcome == WAITING; i++) Thread.onSpinWait();
        }
        for (long now = start; now < deadline && outcome == WAITING && !thread.isInterrupted(); ) {
            if (deadline == Timer.NEVER) {
                LockSupport.park();
            } else {
                LockSupport.parkNanos(deadline - now);
                now = Parking.now();
            }
        }
        return outcome;
    }
}
