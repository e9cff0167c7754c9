package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.ThreadTracking;
import io.runnext.internal.jdk.ThreadWaits;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.scheduler.WaitReason;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A moment at which every goroutine and every non-daemon thread waits in runnext's primitives, with no timer or socket
 * pending. If two such moments are equal, none of them ran in between.
 *
 * @param threadWaits how often the non-daemon threads have begun to wait
 */
record Stillness(long created, long lastStop, long threadWaits) {
    /** The checks go from cheap to dear, and a working program fails an early one. */
    static Optional<Stillness> observe(List<Fiber> fibers) {
        long lastStop = 0;
        long timers = 0;
        for (Fiber fiber : fibers) {
            if (fiber.waitReason() == WaitReason.NONE || !Activity.waitsIndefinitely(fiber)) return Optional.empty();
            lastStop = Math.max(lastStop, fiber.stoppedAt());
            if (fiber.hasSpentTimer()) timers--;
        }
        List<Thread> keepers = new ArrayList<>();
        for (Thread thread : ThreadTracking.platformThreads()) {
            if (thread.isDaemon() || thread.getName().equals("DestroyJavaVM")) continue;
            if (ThreadWaits.kind(thread) != ThreadWaits.Kind.UNTIMED) return Optional.empty();
            keepers.add(thread);
        }
        if (keepers.isEmpty()) return Optional.empty();

        long created = 0;
        for (SchedulerCore scheduler : Population.schedulers()) {
            timers += scheduler.processors().stream()
                    .mapToLong(Processor::timerCount)
                    .sum();
            created += scheduler.machines.totals().created();
        }
        if (timers > 0 || Population.unstarted(Population.schedulers(), fibers) > 0) return Optional.empty();

        if (ThreadTracking.platformThreads().stream().anyMatch(Stillness::isSimulating)) return Optional.empty();

        if (!keepers.stream().allMatch(Stillness::isAsleep)) return Optional.empty();
        if (!ThreadTracking.virtualThreads().filter(Stillness::isForeign).allMatch(Stillness::isAsleep)) {
            return Optional.empty();
        }
        return Optional.of(new Stillness(
                created,
                lastStop,
                keepers.stream().mapToLong(Stillness::waitCount).sum()));
    }

    /** A simulation's goroutines are not listed, since taking their stacks would change its order. */
    private static boolean isSimulating(Thread thread) {
        return thread instanceof Machine machine && !Population.schedulers().contains(machine.scheduler());
    }

    /** A virtual thread on the JDK's scheduler, other than the JDK's own endless pollers. */
    private static boolean isForeign(Thread virtual) {
        return Fiber.of(virtual) == null && !virtual.getName().startsWith("SubPoller-");
    }

    private static boolean isAsleep(Thread thread) {
        return ThreadWaits.kind(thread) == ThreadWaits.Kind.UNTIMED && Frames.waitsInRunnext(thread);
    }

    private static long waitCount(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
        return info == null ? -1 : info.getWaitedCount();
    }
}
