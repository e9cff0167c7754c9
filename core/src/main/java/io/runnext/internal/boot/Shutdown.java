package io.runnext.internal.boot;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.timer.Timer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Closes a scheduler in order. It polls the counts, which spares every goroutine a write to a shared one. */
public final class Shutdown {
    private static final long LONGEST_PAUSE_NANOS = 5_000_000;

    private Shutdown() {}

    /**
     * Waits for the scheduler's goroutines, and interrupts each once after the grace or when the caller is interrupted.
     * Returns whether they ended without that. The caller's own interrupt stays pending.
     */
    public static boolean run(SchedulerCore scheduler, long graceNanos) {
        Fiber caller = Fiber.current();
        if (caller != null && caller.isWorker() && caller.scheduler() == scheduler) {
            throw new IllegalStateException("a goroutine cannot close its own scheduler: it would wait for itself");
        }
        scheduler.beginClosing();
        long deadline = Timer.deadlineAfter(SchedulerCore.realTime(), graceNanos);
        Set<Long> told = new HashSet<>();
        boolean interrupted = false;
        boolean orderly = true;
        long pause = 20_000;
        while (!scheduler.isTerminated() && scheduler.machines.liveCount(false) > 0) {
            interrupted |= Thread.interrupted();
            if (interrupted || SchedulerCore.realTime() >= deadline) {
                orderly = false;
                interruptNewcomers(scheduler, told);
            }
            LockSupport.parkNanos(pause);
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }
        scheduler.terminate();
        if (interrupted) Thread.currentThread().interrupt();
        return orderly;
    }

    private static void interruptNewcomers(SchedulerCore scheduler, Set<Long> told) {
        for (Fiber fiber : scheduler.fibers.snapshot()) {
            long id = fiber.id();
            if (fiber.isWorker() && id != 0 && told.add(id)) fiber.thread().interrupt();
        }
    }
}
