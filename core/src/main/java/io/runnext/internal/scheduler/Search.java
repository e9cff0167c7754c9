package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;

/**
 * One machine's hunt for work on other processors. Only that machine uses it.
 *
 * <p>A thief takes from a long queue at once, but from a short one only a task that has waited some microseconds. A
 * task that its own processor will reach sooner is better off there, beside the data and the goroutines that it talks
 * to. The thief waits longer still while the victim does little but pass messages, since each of those costs more
 * between two cores than the work around it.
 */
final class Search {
    private static final long PATIENCE_NANOS = 3_000;
    private static final long CHATTY_PATIENCE_NANOS = 100_000;

    /** A machine is chatty if it averages a runnext operation this often, and brisk if it averages a run this often. */
    private static final long CHATTY_NANOS = 60;

    private static final long BRISK_NANOS = 2_000;
    private static final int ROUNDS = 8;

    /** Each look costs the victim a cache miss, so rounds are spaced out. */
    private static final long ROUND_NANOS = 1_500;

    /** How soon the keeper looks again at work that it declined; the longer applies to brisk or chatty victims. */
    private static final long SHORTEST_WATCH_NANOS = 50_000;

    private static final long LONGEST_WATCH_NANOS = 400_000;
    private static final int MOST_SKIPS = 32;

    private final Machine machine;
    private final SchedulerCore scheduler;
    private final StealOrder order;
    private boolean declined;

    /** Whether a declined task may be ripe within this search. */
    private boolean ripening;

    private long watchNanos = SHORTEST_WATCH_NANOS;

    /** Spinning for work that is not there yet is tried ever more rarely while it fails. */
    private int skipsLeft;

    private int skips;

    Search(Machine machine, SchedulerCore scheduler) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.order = new StealOrder(machine.id);
    }

    /** If the last search left a task to its busy processor, how soon somebody must look again. Otherwise zero. */
    long watchNanos() {
        return declined ? watchNanos : 0;
    }

    void forget() {
        declined = false;
    }

    /** Whether the machine should only watch for now, because it would have no core of its own. See {@link Cores}. */
    boolean standsBack() {
        if (!scheduler.cores.mayBeFull() || !scheduler.cores.areFullWithout(machine, scheduler.now())) return false;
        declined = true;
        watchNanos = LONGEST_WATCH_NANOS;
        return true;
    }

    /** Returns true once the thief's own queue or a shared one may hold work. */
    boolean run(Processor own, boolean expectWork) {
        declined = false;
        boolean othersBusy = scheduler.processors.all().length - scheduler.processors.idleCount() > 1;
        boolean maySpin = SpinLock.MULTICORE && scheduler.hogs.isEmpty();
        boolean hopeful = maySpin && (expectWork || (othersBusy && --skipsLeft < 0));
        int round = 0;
        boolean found;
        do {
            long now = scheduler.now();
            ripening = false;
            found = stealTasks(own, now) || (round > 0 && scheduler.hasSharedWork());
            boolean last = ++round == ROUNDS || !(ripening ? maySpin : hopeful && !declined);
            found = found || fireTimers(own, now, last);
            if (last) break;
            while (!found && !scheduler.hasSharedWork() && scheduler.now() - now < ROUND_NANOS) Thread.onSpinWait();
        } while (!found);
        if (hopeful && round > 1) {
            skips = found ? 0 : Math.min(2 * skips + 1, MOST_SKIPS);
            skipsLeft = skips;
        }
        watchNanos =
                declined && !found && !ripening ? Math.min(2 * watchNanos, LONGEST_WATCH_NANOS) : SHORTEST_WATCH_NANOS;
        return found;
    }

    private boolean stealTasks(Processor own, long now) {
        Processor[] victims = scheduler.processors.all();
        order.shuffle(victims.length);
        for (int i = 0; i < victims.length; i++) {
            Processor victim = victims[order.next()];
            if (victim != own && steal(own.queue, victim, now)) {
                machine.counters.steals++;
                return true;
            }
        }
        return false;
    }

    /** A busy owner usually fires its own timers, so those are the last resort. */
    private boolean fireTimers(Processor own, long now, boolean lastResort) {
        for (Processor other : scheduler.processors.all()) {
            if (other != own && (lastResort || other.owner == null) && machine.intake.fireTimers(other.timers, now))
                return true;
        }
        return false;
    }

    private boolean steal(RunQueue own, Processor victim, long now) {
        RunQueue queue = victim.queue;
        Machine owner = victim.owner;
        boolean empty = queue.isEmpty();
        if (owner != null && queue.size() < IdleMachines.LONG_QUEUE && !hasWaited(victim, owner, empty, now))
            return false;
        if (empty) return false;
        if (own.stealHalf(queue)) return true;
        Task next = queue.pollNext();
        if (next != null) own.push(next);
        return next != null;
    }

    /** Compares the victim with what a thief last saw there. */
    private boolean hasWaited(Processor victim, Machine owner, boolean empty, long now) {
        int runs = owner.currentRun() - victim.seenRun;
        int operations = owner.operations - victim.seenOperations;
        long waited = now - victim.seenAt;
        boolean sameOwner = owner.id == victim.seenOwner;
        boolean brisk = sameOwner && runs * BRISK_NANOS > waited;
        boolean chatty = sameOwner && operations * CHATTY_NANOS > waited;
        boolean stillThere =
                !empty && sameOwner && victim.seenWork && (runs == 0 || victim.queue.stillHolds(victim.seenMark));
        if (stillThere && waited >= (chatty ? CHATTY_PATIENCE_NANOS : PATIENCE_NANOS)) return true;
        // A pair that passes messages has an empty queue half of the time, and must be watched all the same.
        declined |= !empty || brisk;
        ripening |= !empty && !chatty && (stillThere || !brisk);
        if (!stillThere && (!empty || brisk || victim.seenWork)) {
            victim.seenOwner = owner.id;
            victim.seenWork = !empty;
            victim.seenRun = owner.currentRun();
            victim.seenOperations = owner.operations;
            victim.seenMark = victim.queue.mark();
            victim.seenAt = now;
        }
        return false;
    }
}
