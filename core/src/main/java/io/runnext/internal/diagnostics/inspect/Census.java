package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.SchedulerCore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One scheduler's goroutines by state. Counting visits each, which spares the scheduler a count on every switch. */
public record Census(long running, long runnable, long inSyscall, Map<String, Long> waitingByReason) {
    public static Census take(SchedulerCore scheduler) {
        List<SchedulerCore> only = List.of(scheduler);
        return Population.examine(only, fibers -> count(fibers, Population.unstarted(only, fibers)));
    }

    public long waiting() {
        return waitingByReason.values().stream().mapToLong(Long::longValue).sum();
    }

    private static Census count(List<Fiber> fibers, long unstarted) {
        long running = 0;
        long runnable = unstarted;
        long inSyscall = 0;
        Map<String, Long> waiting = new TreeMap<>();
        for (Fiber fiber : fibers) {
            switch (Activity.state(fiber)) {
                case RUNNING -> running++;
                case RUNNABLE, PREEMPTED -> runnable++;
                case SYSCALL -> inSyscall++;
                case WAITING -> waiting.merge(Activity.reason(fiber), 1L, Long::sum);
                case DEAD -> {}
            }
        }
        return new Census(running, runnable, inSyscall, Collections.unmodifiableMap(waiting));
    }
}
