package io.runnext.internal.agent;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.diagnostics.SchedulerBean;
import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.jdk.JdkClock;
import io.runnext.internal.preempt.LoopPolls;
import io.runnext.internal.scheduler.SafePoint;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.scheduler.YieldDemand;
import io.runnext.internal.support.Settings;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes runnext the scheduler of every virtual thread, or says in one line why it cannot. */
public final class Agent {
    private Agent() {}

    /** {@code Premain} calls this, on a JVM that can load it. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        try {
            if (options != null && !options.isEmpty()) {
                throw new IllegalArgumentException("the agent takes no options, but got \"" + options
                        + "\": use system properties such as -Drunnext.maxprocs");
            }
            openJavaLang(instrumentation);
            boolean enabled = Settings.flag("runnext.enabled", true);
            String obstacle = enabled ? install(instrumentation) : null;
            SchedulerBean.publish(enabled && obstacle == null);
            boolean required = Settings.flag("runnext.required", false);
            if (obstacle == null) return;
            if (required) exit(obstacle + " (runnext.required is set)");
            System.err.println("runnext: " + obstacle + "; the JDK's own scheduler stays in place");
        } catch (IllegalArgumentException badSetting) {
            exit(badSetting.getMessage());
        }
    }

    /** Returns what stands in the way, or null once runnext is in place. */
    private static @Nullable String install(Instrumentation instrumentation) {
        try {
            Schedulers.prepare();
        } catch (IllegalStateException | LinkageError e) {
            return String.valueOf(e.getMessage());
        }
        int maxThreads = jdkSetting("maxPoolSize", Integer.MAX_VALUE);
        int parallelism = jdkSetting("parallelism", SchedulerCore.MOST_PROCESSORS);
        int wanted = parallelism > 0 ? parallelism : Runtime.getRuntime().availableProcessors();
        if (maxThreads > 0 && maxThreads < wanted) parallelism = maxThreads;
        SchedulerCore scheduler = Schedulers.startDefault(parallelism, maxThreads);
        scheduler.becomeJdkDefault();
        JdkClock.allowRedirection(instrumentation);
        if (Settings.flag("runnext.polls", true)) addLoopPolls(instrumentation);
        return null;
    }

    private static void addLoopPolls(Instrumentation instrumentation) {
        List<String> excluded = Settings.text("runnext.polls.exclude")
                .map(prefixes -> List.of(prefixes.split("\\s*,\\s*")))
                .orElse(List.of());
        try {
            MethodHandle poll =
                    MethodHandles.lookup().findStatic(SafePoint.class, "poll", MethodType.methodType(boolean.class));
            SchedulerCore.usePreemptor(
                    LoopPolls.install(instrumentation, excluded, YieldDemand.count(), poll)::request);
        } catch (ReflectiveOperationException | IllegalStateException e) {
            if (Settings.flag("runnext.required", false)) exit(e.getMessage() + " (runnext.required is set)");
            System.err.println("runnext: " + e.getMessage() + "; busy loops will lose their processor instead");
        }
    }

    /** Even when it is switched off, the agent does what the library would otherwise need a flag for. */
    private static void openJavaLang(Instrumentation instrumentation) {
        Set<Module> own = Set.of(Agent.class.getModule());
        boolean known = Jdk.releaseProblem(Runtime.version().feature()) == null;
        Map<String, Set<Module>> opens = known ? Map.of("java.lang", own) : Map.of();
        Map<String, Set<Module>> exports = Map.of("jdk.internal.misc", own); // for the MXBean, on any JDK
        instrumentation.redefineModule(Object.class.getModule(), Set.of(), exports, opens, Set.of(), Map.of());
    }

    private static int jdkSetting(String name, int most) {
        return Settings.integer("jdk.virtualThreadScheduler." + name, 1, most).orElse(0);
    }

    /** An exception from premain would abort the JVM with a crash report. */
    private static void exit(@Nullable String why) {
        System.err.println("runnext: " + why);
        System.exit(1);
    }
}
