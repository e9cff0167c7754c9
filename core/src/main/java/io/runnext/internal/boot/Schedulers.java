package io.runnext.internal.boot;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.diagnostics.Startup;
import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.jdk.Linux;
import io.runnext.internal.jdk.PollerHook;
import io.runnext.internal.jdk.SelfTest;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Network;
import io.runnext.internal.scheduler.Preload;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.Errand;
import io.runnext.internal.support.Settings;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts schedulers, preparing the JVM before the first, and holds the default one. The class's monitor guards both. */
public final class Schedulers {
    private static final int DEFAULT_MAX_THREADS = 10_000;
    private static final AtomicInteger COUNT = new AtomicInteger();

    private static boolean prepared;
    private static volatile @Nullable SchedulerCore byDefault;

    private Schedulers() {}

    /** The scheduler that runs the caller, or else the default one. */
    public static SchedulerCore current() {
        Jdk.require();
        Machine machine = Machine.current();
        return machine != null ? machine.scheduler().live() : getDefault();
    }

    /** The default scheduler, which starts on first use. */
    public static SchedulerCore getDefault() {
        SchedulerCore scheduler = byDefault;
        return scheduler != null ? scheduler : startDefault(0, 0);
    }

    public static boolean isDefault(SchedulerCore scheduler) {
        return scheduler == byDefault;
    }

    /** Starts the default scheduler, unless it runs already. Each argument is zero, or stands in for a setting. */
    public static synchronized SchedulerCore startDefault(int maxProcsIfUnset, int maxThreadsIfUnset) {
        SchedulerCore scheduler = byDefault;
        if (scheduler == null) {
            scheduler = start("runnext", maxProcsSetting(maxProcsIfUnset), maxThreadsSetting(maxThreadsIfUnset));
            startDiagnostics(scheduler);
            byDefault = scheduler;
        }
        return scheduler;
    }

    /** A separate scheduler. Zero leaves a number to the settings. */
    public static SchedulerCore create(int maxProcs, int maxThreads) {
        return start(
                "runnext-" + COUNT.incrementAndGet(),
                maxProcs > 0 ? maxProcs : maxProcsSetting(0),
                maxThreads > 0 ? maxThreads : maxThreadsSetting(0));
    }

    /** Checks the JDK's internals and hooks into them, once. Throws if they are not as expected. */
    public static synchronized void prepare() {
        if (prepared) return;
        Jdk.require();
        boolean netpoll = Settings.flag("runnext.netpoll", true) && Linux.IS_HOST;
        onPlatformThread(() -> {
            SelfTest.run();
            Preload.scheduler();
            Preload.classes(Conduit.class, Conduit.class.getSuperclass());
            if (netpoll) Network.install();
            return true;
        });
        prepared = true;
    }

    private static SchedulerCore start(String name, int maxProcs, int maxThreads) {
        prepare();
        PollerHook.installIfDue();
        return onPlatformThread(() -> {
            var scheduler = new SchedulerCore(name, maxProcs, maxThreads, Schedulers::getDefault);
            scheduler.start();
            Startup.register(scheduler);
            return scheduler;
        });
    }

    private static void startDiagnostics(SchedulerCore scheduler) {
        try {
            Startup.run(scheduler);
        } catch (IllegalArgumentException badSetting) {
            scheduler.terminate(); // every use fails in the same way, and must not leave threads behind
            throw badSetting;
        }
    }

    private static int maxProcsSetting(int ifUnset) {
        return Settings.integer("runnext.maxprocs", 1, SchedulerCore.MOST_PROCESSORS)
                .orElse(ifUnset);
    }

    private static int maxThreadsSetting(int ifUnset) {
        return Settings.integer("runnext.maxthreads", 1, Integer.MAX_VALUE)
                .orElse(ifUnset > 0 ? ifUnset : DEFAULT_MAX_THREADS);
    }

    /**
     * Set-up needs a carrier and a deep stack of its own, and must not pass the caller's thread group or scheduler on
     * to threads that live for ever.
     */
    private static <T> T onPlatformThread(Supplier<T> work) {
        try {
            return new Errand<>("runnext-start", work).join();
        } catch (CompletionException e) {
            Throwable reason = e;
            while (reason.getCause() != null) reason = reason.getCause();
            throw new IllegalStateException("the scheduler could not start: " + reason, e.getCause());
        }
    }
}
