package io.runnext.internal.scheduler;

import io.runnext.internal.timer.Timer;
import io.runnext.internal.timer.TimerWheel;
import java.lang.invoke.VarHandle;

/**
 * How tasks enter one machine's run queue: from its goroutine, from timers and sockets, and from the global queue. Only
 * that machine and the goroutine on it use this.
 *
 * <p><b>Ordering.</b> Each way in queues, fences, and then looks at whether the processor has been revoked and whether
 * a machine should wake. See {@link ProcessorTable} and {@link IdleMachines} for the other sides.
 */
final class Intake {
    private final Machine machine;
    private final SchedulerCore scheduler;
    private final Sleep sleep;
    private boolean batching;
    private boolean batchBegun;
    private boolean sampleNext;

    Intake(Machine machine, SchedulerCore scheduler, Sleep sleep) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.sleep = sleep;
    }

    /** Makes the next task one of those whose wait the latency histogram measures. */
    void sampleNext() {
        sampleNext = true;
    }

    /** Queues a task from this machine or its goroutine. Changes nothing if it runs out of memory. */
    void push(Task task) {
        Processor own = machine.held;
        if (own == null) {
            scheduler.pushGlobal(task);
            return;
        }
        if (sampleNext) {
            sampleNext = false;
            task.readyStamp = LatencyHistogram.stamp(scheduler.now());
        }
        RunQueue queue = own.queue;
        if (queue.isFull()) scheduler.overflow(queue);
        if (batching) {
            // Timers and sockets wake many at once, and those should run in that order.
            if (batchBegun) queue.push(task);
            else queue.pushNext(task);
            batchBegun = true;
            return;
        }
        queue.pushNext(task);
        if (own.revoked) scheduler.evacuate(own);
        else scheduler.idle.localWorkAdded(queue);
    }

    /** Fires a wheel's due timers on this carrier. Returns whether there was any. */
    boolean fireTimers(TimerWheel timers, long now) {
        Timer timer = timers.pollDue(now);
        if (timer == null) return false;
        batching = true;
        do {
            timer.fire();
            timer = timers.pollDue(now);
        } while (timer != null);
        endBatch();
        return true;
    }

    /** Wakes the goroutines whose sockets are ready. Returns whether there was any event. */
    boolean pollNetwork() {
        batching = true;
        boolean any = sleep.pollNetwork();
        if (any) endBatch();
        batching = false;
        return any;
    }

    void endBatch() {
        batchBegun = false;
        batching = false;
        Processor own = machine.held;
        if (own != null && (own.revoked || own.queue.size() > 0)) announce(own); // this machine runs the first itself
    }

    private void announce(Processor own) {
        VarHandle.fullFence();
        if (own.revoked) scheduler.evacuate(own);
        else if (!machine.isSearching())
            scheduler.idle.localWorkAdded(own.queue); // a searcher's own recheck is still to come
    }

    /** Fills the empty ring from the global queue. Returns whether there was anything. */
    boolean takeGlobalShare(Processor own) {
        int takers = Math.max(scheduler.processors.all().length, 1);
        // Thieves leave a short ring alone, so a few tasks are better off where every machine takes them at once.
        int most = scheduler.global.size() < takers * IdleMachines.LONG_QUEUE ? 1 : RunQueue.CAPACITY / 2;
        if (!scheduler.global.moveShareTo(own.queue, takers, most)) return false;
        if (own.queue.size() > 1) announce(own); // they were out of sight for a moment
        return true;
    }
}
