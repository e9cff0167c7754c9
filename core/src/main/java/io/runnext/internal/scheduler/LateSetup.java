package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Set-up that costs tens of milliseconds and that many programs never need. It loads classes, so it runs on a thread
 * of its own, and the scheduler does without until it is done.
 */
@SuppressWarnings("ImmutableEnumChecker") // each constant is a job that is done once
enum LateSetup implements Runnable {
    SYSTEM_CALLS,
    THREAD_PROBE;

    private final AtomicBoolean requested = new AtomicBoolean();

    /** Starts the set-up unless it has been started. */
    void request() {
        if (requested.get() || requested.getAndSet(true)) return;
        try {
            var thread = new Thread(null, this, "runnext-setup", 0, false);
            thread.setDaemon(true);
            thread.start();
        } catch (OutOfMemoryError noThread) {
            requested.set(false);
        }
    }

    @Override
    public void run() {
        if (this == SYSTEM_CALLS) Linux.link();
        else RunWatch.loadProbe();
    }
}
