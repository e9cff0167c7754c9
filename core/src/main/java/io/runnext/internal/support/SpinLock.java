package io.runnext.internal.support;

import io.runnext.internal.jdk.Carriers;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A lock for a few instructions, which goroutines and scheduler threads can share. A goroutine never unmounts while it
 * holds or awaits one, so no carrier can end up waiting for a thread that needs a carrier.
 *
 * <p>The holder must not park, yield, enter a monitor or call the user's code. A goroutine calls
 * {@code StackGuard.check} before it takes one. Not reentrant.
 *
 * <p>Like the rest of the scheduler this uses a field updater: each {@code VarHandle} call site runs Java code when it
 * is first reached, which needs locks and much stack.
 */
public class SpinLock {
    /** Whether what a thread spins for can happen meanwhile. */
    public static final boolean MULTICORE = Runtime.getRuntime().availableProcessors() > 1;

    private static final AtomicIntegerFieldUpdater<SpinLock> HELD =
            AtomicIntegerFieldUpdater.newUpdater(SpinLock.class, "held");
    private static final int SPINS = MULTICORE ? 8 : 0;
    private static final int YIELDS = 4;

    private volatile int held;

    public final void lock() {
        if (!tryLock()) lockSlowly();
    }

    public final boolean tryLock() {
        return HELD.compareAndSet(this, 0, 1);
    }

    public final void unlock() {
        HELD.lazySet(this, 0); // releases; pairs with the CAS in tryLock
    }

    private void lockSlowly() {
        for (int attempt = 0; held != 0 || !tryLock(); attempt++) backOff(attempt);
    }

    /** Waits a little for another thread to leave a critical section, and longer with each attempt. */
    public static void backOff(int attempt) {
        if (attempt < SPINS) {
            // Backing off lets the holder keep the cache line for several operations in a row.
            for (int i = 2 << attempt; i > 0; i--) Thread.onSpinWait();
        } else if (attempt < SPINS + YIELDS) {
            Carriers.yieldCore(); // the holder has probably lost its core
        } else {
            Carriers.doze(20_000);
        }
    }
}
