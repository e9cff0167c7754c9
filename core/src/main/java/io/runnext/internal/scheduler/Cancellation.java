package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * Interrupts one goroutine, and never a later one on the same thread. A request that comes before the goroutine starts
 * is delivered when it does.
 *
 * <p>Its monitor guards all fields, and is held across the interrupt. So only goroutines and users' threads may call
 * it, never a machine's carrier or sysmon.
 */
public final class Cancellation {
    private @Nullable Thread target;
    private boolean requested;

    /** The goroutine calls this first. */
    public synchronized void enter() {
        Thread self = Thread.currentThread();
        target = self;
        if (requested) self.interrupt();
    }

    /** The goroutine calls this last. */
    public synchronized void exit() {
        target = null;
    }

    public synchronized void cancel() {
        requested = true;
        if (target != null) target.interrupt();
    }
}
