package io.runnext.internal.diagnostics;

import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.Settings;
import io.runnext.internal.trace.Recording;

/** The one place where diagnostics start. What is off must load no class here: every program passes through. */
public final class Startup {
    private Startup() {}

    /**
     * Starts what the settings ask for on the default scheduler, which has run nothing yet. The caller holds the lock
     * under which that scheduler starts.
     *
     * @throws IllegalArgumentException naming a setting that is wrong or cannot be honoured
     */
    public static void run(SchedulerCore scheduler) {
        SchedulerBean.publish(scheduler);
        String traceFile = Settings.text(Recording.SETTING).orElse(null);
        if (traceFile != null) Recording.startUntilExit(scheduler, traceFile);
    }
}
