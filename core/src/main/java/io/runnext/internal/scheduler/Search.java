package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * One machine's hunt for work on other processors. Only that machine uses it.
 *
 * <p>A thief takes from a long queue at once, but from a short one only a task that has waited {@link #PATIENCE_NANOS}.
 * A task that its own processor will reach sooner is better off there, beside the data and the goroutines that it talks
 * to.
 */
final class Search {
    private static final long PATIENCE_NANOS = 8_000;
    private static final int ROUNDS = 4;

    /** Each look costs the victim a cache miss, so rounds are spaced out. */
    private static final long ROUND_NANOS = 3_000;

    private final Machine machine;
    private final SchedulerCore scheduler;
    private final StealOrder order;
    private boolean declined;

    Search(Machine machine, SchedulerCore scheduler) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.order = new StealOrder(machine.id);
    }

    /** Whether the last search left a task to its busy processor, which somebody must then keep an eye on. */
    boolean declinedWork() {
        return declined;
    }

    void forget() {
        declined = false;
    }

    /** Returns true once the thief's own queue or a shared one may hold work. */
    boolean run(Processor own, boolean expectWork) {
        declined = false;
        for (int round = 1; ; round++) {
            long now = scheduler.now();
            Processor[] victims = scheduler.processors.all();
            boolean othersBusy = victims.length - scheduler.processors.idleCount() > 1;
            boolean last =
                    round == ROUNDS || !SpinLock.MULTICORE || !(othersBusy || expectWork) || !scheduler.hogs.isEmpty();
            order.shuffle(victims.length);
            for (int i = 0; i < victims.length; i++) {
                Processor victim = victims[order.next()];
                if (victim == own) continue;
                Machine owner = victim.owner;
                if (steal(own.queue, victim, owner, now)) {
                    machine.counters.steals++;
                    return true;
                }
                // A busy owner usually fires its own timers, so they are the last resort.
                if ((last || owner == null) && machine.fireTimers(victim.timers, now)) return true;
            }
            if (last) return false;
            while (scheduler.now() - now < ROUND_NANOS) {
                if (scheduler.hasSharedWork()) return true;
                Thread.onSpinWait();
            }
        }
    }

    private boolean steal(RunQueue own, Processor victim, @Nullable Machine owner, long now) {
        RunQueue queue = victim.queue;
        if (queue.isEmpty()) return false;
        if (owner != null && queue.size() < IdleMachines.LONG_QUEUE && !hasWaited(victim, owner, now)) {
            declined = true;
            return false;
        }
        if (own.stealHalf(queue)) return true;
        Task next = queue.pollNext();
        if (next != null) own.push(next);
        return next != null;
    }

    private static boolean hasWaited(Processor victim, Machine owner, long now) {
        int run = owner.currentRun();
        if (run == victim.seenRun || victim.queue.stillHolds(victim.seenMark)) {
            return now - victim.seenAt >= PATIENCE_NANOS;
        }
        victim.seenRun = run;
        victim.seenMark = victim.queue.mark();
        victim.seenAt = now;
        return false;
    }
}
