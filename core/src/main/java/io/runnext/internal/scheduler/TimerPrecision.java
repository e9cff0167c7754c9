package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;

/** Sharpens one thread's timed waits once it needs that. Only that thread uses it. */
final class TimerPrecision {
    private static final long SHORT_NANOS = 2_000_000;

    private boolean sharp;

    void prepareFor(long waitNanos) {
        if (sharp || waitNanos > SHORT_NANOS) return;
        if (Linux.isLinked()) {
            Linux.sharpenTimers();
            sharp = true;
        } else {
            LateSetup.SYSTEM_CALLS.request();
        }
    }
}
