package io.runnext.internal.trace;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.SchedulerCore;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes stacks from outside, on the trace's thread. A stack costs a hundred switches, so goroutines never take their
 * own. That thread reads of a wait a few milliseconds late, and so finds just the long waits still going on: those get
 * their stacks first. Short waits and long runs are sampled.
 */
final class Sampler {
    static final long RUN_PERIOD_NANOS = 10_000_000;
    private static final String API = "io.runnext.";
    private static final long DEAREST_STACK_NANOS = 250_000;
    private static final int EARLY_SLOTS = 256;

    /** A share of the time, and what may be saved up of it. */
    private static final class Budget {
        private static final long MOST_SAVED_NANOS = 30_000_000;

        private final int oneIn;
        private long left = MOST_SAVED_NANOS;

        Budget(int oneIn) {
            this.oneIn = oneIn;
        }

        void earn(long elapsed) {
            left = Math.min(MOST_SAVED_NANOS, left + elapsed / oneIn);
        }
    }

    /** The frames of a wait that the logs have yet to tell of. */
    private record Early(long goroutine, int runs, List<StackTraceElement> frames) {}

    private record Run(long goroutine, int runs) {}

    private final Function<Thread, StackTraceElement[]> stacks;
    private final Budget longWaits = new Budget(100);
    private final Budget shortWaits = new Budget(500);
    private final Budget longRuns = new Budget(100);
    private final @Nullable Early[] early = new Early[EARLY_SLOTS];
    private Map<Machine, Run> lastSeen = new HashMap<>();
    private long lastRound = SchedulerCore.realTime();
    private long lastRunSample;

    Sampler(Function<Thread, StackTraceElement[]> stacks) {
        this.stacks = stacks;
    }

    /** The frames of the wait that ended a goroutine's given run, or none. */
    List<StackTraceElement> framesOfWait(long goroutine, int runs, @Nullable Fiber fiber) {
        int slot = (int) (goroutine % EARLY_SLOTS);
        Early taken = early[slot];
        if (taken != null && taken.goroutine() == goroutine && taken.runs() - runs >= 0) {
            return taken.runs() == runs ? taken.frames() : List.of();
        }
        if (fiber == null || (longWaits.left <= 0 && shortWaits.left <= 0)) return List.of();
        int runsNow = fiber.tracedRuns;
        Budget budget = runsNow == runs ? longWaits : shortWaits;
        if (budget.left <= 0 || fiber.state() != GoroutineState.WAITING) return List.of();
        List<StackTraceElement> frames = take(fiber, new Run(goroutine, runsNow), budget);
        if (runsNow == runs) return frames;
        if (!frames.isEmpty()) early[slot] = new Early(goroutine, runsNow, frames);
        return List.of();
    }

    /** Call every few milliseconds. Samples each run that has lasted since the last call. */
    void round(SchedulerCore scheduler, Recorder recorder) {
        long now = SchedulerCore.realTime();
        for (Budget budget : List.of(longWaits, shortWaits, longRuns)) {
            budget.earn(now - lastRound);
        }
        lastRound = now;
        boolean due = now - lastRunSample >= RUN_PERIOD_NANOS;
        Map<Machine, Run> seen = new HashMap<>();
        for (Machine machine : scheduler.machines.snapshot()) {
            Fiber fiber = machine.running();
            if (fiber == null || fiber.id() == 0) continue;
            Run run = new Run(fiber.id(), fiber.tracedRuns);
            seen.put(machine, run);
            if (!due || longRuns.left <= 0 || !run.equals(lastSeen.get(machine))) continue;
            List<StackTraceElement> frames = take(fiber, run, longRuns);
            // The stack may have waited for a core. The trace's thread needs the period after it to keep up.
            lastRunSample = SchedulerCore.realTime();
            if (!frames.isEmpty()) recorder.share(Entry.of(Entry.SAMPLED, 0, run.goroutine()), new Stack(frames));
        }
        lastSeen = seen;
    }

    /** Returns no frames if the goroutine has run anew meanwhile, since they would then belong to something else. */
    private List<StackTraceElement> take(Fiber fiber, Run run, Budget budget) {
        if (fiber.id() != run.goroutine()) return List.of();
        long start = SchedulerCore.realTime();
        List<StackTraceElement> frames = withoutPlumbing(stacks.apply(fiber.thread()));
        // Waiting for a core or a collection is no cost of the stack, and must not end sampling for long.
        budget.left -= Math.min(SchedulerCore.realTime() - start, DEAREST_STACK_NANOS);
        return fiber.id() == run.goroutine() && fiber.tracedRuns == run.runs() ? frames : List.of();
    }

    /** Drops the frames through which every goroutine parks, and those through which it was started. */
    private static List<StackTraceElement> withoutPlumbing(StackTraceElement[] stack) {
        int from = 0;
        int to = stack.length;
        while (from < to && isPlumbing(stack[from].getClassName())) from++;
        while (from < to && isLibrary(stack[to - 1].getClassName())) to--;
        return Arrays.asList(stack).subList(from, from == to ? stack.length : to);
    }

    private static boolean isPlumbing(String type) {
        return type.startsWith("io.runnext.internal.")
                || type.startsWith("jdk.internal.")
                || type.equals("java.lang.VirtualThread")
                || type.equals("java.lang.System$1");
    }

    private static boolean isLibrary(String type) {
        return isPlumbing(type)
                || type.startsWith("java.")
                || (type.startsWith(API) && type.indexOf('.', API.length()) < 0);
    }
}
