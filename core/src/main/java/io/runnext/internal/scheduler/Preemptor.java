package io.runnext.internal.scheduler;

import java.util.function.BooleanSupplier;

/** Makes a goroutine's loops reach {@link SafePoint#poll}. The agent supplies it. */
public interface Preemptor {
    /** Called by sysmon, so it must not block, lock or load a class. */
    void request(Thread goroutine, BooleanSupplier stillRunning);
}
