package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;
import io.runnext.internal.support.Chore;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Set-up that costs tens of milliseconds and that many programs never need. It loads classes, so it runs on a thread
 * of its own, and the scheduler does without until it is done.
 */
@SuppressWarnings("ImmutableEnumChecker") // each constant is a job that is done once
enum LateSetup implements Runnable {
    SYSTEM_CALLS("the set-up for precise timers"),
    THREAD_PROBE("the set-up for quick hand-off");

    private static final long RETRY_NANOS = 100_000_000;

    private final AtomicBoolean requested = new AtomicBoolean();
    private final Chore chore;

    LateSetup(String name) {
        chore = new Chore(name);
    }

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
        while (!attempt()) LockSupport.parkNanos(RETRY_NANOS);
    }

    /** Returns false if it should be tried again. */
    private boolean attempt() {
        try {
            if (!Chore.hasRoom() || !hasDescriptor()) return false;
            if (this == SYSTEM_CALLS) Linux.link();
            else RunWatch.loadProbe();
            return true;
        } catch (OutOfMemoryError | LinkageError | InternalError | RuntimeException e) {
            return chore.report(e);
        }
    }

    /** A lack of descriptors breaks a class as a lack of memory does. */
    private static boolean hasDescriptor() {
        try (var _ = new FileInputStream(new File(System.getProperty("java.home"), "lib/modules"))) { // any file
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
