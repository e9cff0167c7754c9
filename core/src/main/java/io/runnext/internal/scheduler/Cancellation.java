package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * Interrupts one goroutine, once, and never a later one on the same thread. A request that comes before the goroutine
 * starts, or while it defers cancellation, is delivered afterwards.
 *
 * <p>Its monitor guards all fields, and is held across the interrupt. So only goroutines and users' threads may call
 * it, never a machine's carrier or sysmon.
 */
public final class Cancellation {
    private @Nullable Thread target;
    private boolean requested;
    private boolean delivered;
    private int deferrals;

    /** The goroutine calls this first. */
    public synchronized void enter() {
        target = Thread.currentThread();
        deliver();
    }

    /** The goroutine calls this last. */
    public synchronized void exit() {
        target = null;
    }

    public synchronized void cancel() {
        requested = true;
        deliver();
    }

    /** The goroutine holds back a request until the matching {@link #allow}. */
    public synchronized void defer() {
        deferrals++;
    }

    public synchronized void allow() {
        deferrals--;
        deliver();
    }

    private void deliver() {
        if (!requested || delivered || deferrals > 0 || target == null) return;
        delivered = true;
        try {
            target.interrupt();
        } catch (OutOfMemoryError _) {
            // It has been woken. What failed is the JDK's closing of a channel that it was blocked on.
        }
    }
}
