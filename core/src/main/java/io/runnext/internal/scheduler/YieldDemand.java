package io.runnext.internal.scheduler;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Whether any run in the JVM is wanted off its machine. An armed loop asks on every turn, and this one load is cheaper
 * than finding the machine and its flag.
 *
 * <p><b>Ownership.</b> Each sysmon has an instance, which only it uses. They share the count.
 */
public final class YieldDemand {
    private static final AtomicInteger RAISED = new AtomicInteger();

    private boolean raised;

    YieldDemand() {}

    /** Zero while no run is wanted. Callers only read it. */
    public static AtomicInteger count() {
        return RAISED;
    }

    void set(boolean wanted) {
        if (wanted == raised) return;
        raised = wanted;
        RAISED.addAndGet(wanted ? 1 : -1);
    }
}
