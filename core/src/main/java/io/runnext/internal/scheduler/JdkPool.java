package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.PollerHook;
import io.runnext.internal.jdk.SchedulerPool;
import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** A scheduler as the JDK sees it: where virtual threads are submitted, and what its management interface asks. */
final class JdkPool extends SchedulerPool {
    private final SchedulerCore scheduler;

    JdkPool(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void execute(Runnable task) {
        if (task instanceof Fiber fiber) {
            Machine machine = Machine.current();
            if (machine != null && machine.takesBack(fiber)) return;
            try {
                StackGuard.checkApart();
            } catch (StackOverflowError e) {
                // The JDK has made the thread runnable and will not submit it again. No call is safe here.
                scheduler.submissionLost = true;
                return;
            }
            // Taking a stack submits a yielded thread once more, and each entry would go round for ever. Its machine
            // keeps the first entry instead: see Machine.mount.
            if (VirtualThreads.wasWoken(fiber.thread)) scheduler.ready(fiber);
            return;
        }
        StackGuard.checkApart(); // a start that throws is undone
        Thread thread = VirtualThreads.threadOf(task);
        if (thread == null) throw new RejectedExecutionException("runnext's pool runs only virtual threads");
        Fiber known = Fiber.of(thread);
        if (known != null) {
            scheduler.ready(known);
        } else if (PollerHook.interceptPollerStart(thread)) {
            VirtualThreads.startOnStockScheduler(thread);
        } else {
            scheduler.startThread(thread);
        }
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
        Machine machine = Machine.current();
        SchedulerCore host = machine != null ? machine.scheduler : scheduler;
        Fiber fiber = machine != null ? machine.running : null;
        if (machine != null && host.simulator != null) {
            return host.simulator.clock.schedule(fiber, action, unit.toNanos(delay));
        }
        var timer = new JdkTimer(fiber != null && VirtualThreads.isParkingTimed(fiber.thread) ? fiber : action);
        long now = host.now();
        host.addTimer(timer, now, Timer.deadlineAfter(now, unit.toNanos(delay)), true);
        return timer;
    }

    @Override
    public int getParallelism() {
        return scheduler.maxProcs();
    }

    @Override
    public int setParallelism(int size) {
        return scheduler.setMaxProcs(size);
    }

    @Override
    public int getPoolSize() {
        return scheduler.machines.count();
    }

    @Override
    public int getActiveThreadCount() {
        return (int) scheduler.machines.snapshot().stream()
                .filter(machine -> machine.running() != null)
                .count();
    }

    @Override
    public long getQueuedTaskCount() {
        long queued = 0;
        for (Processor processor : scheduler.processors.all()) {
            queued += processor.queue.size() + (processor.queue.hasNext() ? 1 : 0);
        }
        return queued;
    }

    @Override
    public int getQueuedSubmissionCount() {
        return scheduler.sharedQueueLength();
    }

    @Override
    public String toString() {
        return "runnext[parallelism = " + getParallelism() + ", size = " + getPoolSize() + ", active = "
                + getActiveThreadCount() + ", queued = " + (getQueuedTaskCount() + getQueuedSubmissionCount()) + "]";
    }
}
