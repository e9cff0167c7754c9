package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;

/**
 * Asks the kernel to wake one thread on time, once it needs that. That thread calls the methods, except that sysmon
 * calls {@link #yieldPriority} for a machine that it has taken a processor from.
 */
final class TimerPrecision {
    /** Sysmon goes ahead of machines, and those that wait for a timer go ahead of detached ones. */
    static final long SYSMON_SLICE_NANOS = 100_000;

    static final long MACHINE_SLICE_NANOS = 400_000;

    private static final long SHORT_NANOS = 2_000_000;

    private boolean sharp;

    /** The kernel's number for the thread while it has a short slice; otherwise zero. */
    private volatile int hurried;

    /** Call before a timed wait. */
    void prepareFor(long waitNanos) {
        if (sharp || waitNanos > SHORT_NANOS) return;
        if (Linux.isLinked()) {
            Linux.sharpenTimers();
            sharp = true;
        } else {
            LateSetup.SYSTEM_CALLS.request();
        }
    }

    /** Makes the thread get a core as soon as it wakes, even from a computing one. */
    void hurry(long sliceNanos) {
        if (hurried != 0 || !Linux.isLinked()) return;
        Linux.setSlice(0, sliceNanos);
        hurried = Linux.threadId();
    }

    /** Undoes {@link #hurry}. */
    void yieldPriority() {
        int thread = hurried;
        if (thread == 0) return;
        Linux.setSlice(thread, 0);
        hurried = 0;
    }
}
