package io.runnext.internal.diagnostics;

import io.runnext.internal.diagnostics.http.DebugServer;
import io.runnext.internal.diagnostics.inspect.Population;
import io.runnext.internal.diagnostics.inspect.Watchdog;
import io.runnext.internal.diagnostics.profile.ProfileFile;
import io.runnext.internal.diagnostics.profile.Profiler;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.Background;
import io.runnext.internal.support.Settings;
import io.runnext.internal.trace.Recording;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;

/** The one place where diagnostics start. What is off must load no class here: every program passes through. */
public final class Startup {
    private static final int LONGEST_LOG_PERIOD_MILLIS = 3_600_000;
    private static final AtomicBoolean FIRST = new AtomicBoolean(true);

    private Startup() {}

    /** Makes any new scheduler visible to dumps. */
    public static void register(SchedulerCore scheduler) {
        Population.add(scheduler);
        if (!FIRST.getAndSet(false)) return;
        new AttachedDump().install();
        Settings.warnOfUnknown();
    }

    /**
     * Starts what the settings ask for on the default scheduler, which has run nothing yet. The caller holds the lock
     * under which that scheduler starts.
     *
     * @throws IllegalArgumentException naming a setting that is wrong or cannot be honoured
     */
    public static void run(SchedulerCore scheduler) {
        int logPeriod = Settings.integer("runnext.schedtrace", 0, LONGEST_LOG_PERIOD_MILLIS)
                .orElse(0);
        boolean detailed = Settings.flag("runnext.scheddetail", false);
        boolean watch = Settings.flag("runnext.deadlocks", true);
        OptionalInt port = Settings.integer("runnext.http", 0, 65_535);
        Optional<String> cpuProfile = Settings.text("runnext.cpuprofile");

        Optional<String> traceFile = Settings.text(Recording.SETTING);
        List<Closeable> started = new ArrayList<>();
        try {
            if (port.isPresent()) started.add(serve(port.getAsInt(), scheduler));
            if (traceFile.isPresent()) started.add(Recording.startUntilExit(scheduler, traceFile.get()));
            if (cpuProfile.isPresent()) profileUntilExit(cpuProfile.get());
        } catch (IllegalArgumentException refusal) {
            undo(started, refusal);
            throw refusal;
        }
        SchedulerBean.publish(scheduler);
        if (logPeriod > 0) Background.start("runnext-schedtrace", new SchedulerLog(scheduler, logPeriod, detailed));
        if (watch) Background.start("runnext-watchdog", new Watchdog());
    }

    /** A program may outlive the refusal, and its next attempt must not find the port taken by this one. */
    private static void undo(List<Closeable> started, IllegalArgumentException refusal) {
        for (Closeable part : started) {
            try {
                part.close();
            } catch (IOException e) {
                refusal.addSuppressed(e);
            }
        }
    }

    private static Closeable serve(int port, SchedulerCore scheduler) {
        try {
            var server = new DebugServer(port, scheduler);
            server.start();
            if (port == 0) System.err.println("runnext: debug pages at " + server.address());
            return server;
        } catch (IOException e) {
            throw Settings.invalid("runnext.http", "a port that is free on loopback (" + e + ")", "" + port);
        }
    }

    private static void profileUntilExit(String file) {
        try {
            ProfileFile.start(Path.of(file), Profiler::cpu);
        } catch (IOException | InvalidPathException e) {
            throw Settings.invalid("runnext.cpuprofile", "a file that can be written (" + e + ")", file);
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException("runnext.cpuprofile: " + e.getMessage(), e);
        }
    }
}
