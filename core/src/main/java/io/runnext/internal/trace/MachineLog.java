package io.runnext.internal.trace;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import org.jspecify.annotations.Nullable;

/**
 * One machine's log. Reading the clock is most of what an event costs, so readings are shared in two ways.
 *
 * <ul>
 *   <li>A start shares the reading before it if its goroutine is the one that this machine has just queued: nothing is
 *       searched or waited for in between.
 *   <li>After a series of brief runs, a wake-up shares the reading before it, provided that the next one shows that
 *       little time has passed. Otherwise it is left out, since a wrong time would invent a latency.
 * </ul>
 *
 * <p><b>Ownership.</b> The machine and the goroutine mounted on it use this; they are one thread to the hardware.
 */
final class MachineLog extends EventLog {
    /** Storing a reference costs a collector barrier, so a machine offers its waiters for sampling at this pace. */
    private static final long NANOS_PER_OFFER = 10_000;

    private static final long OFFER_BURST_NANOS = 1000 * NANOS_PER_OFFER;
    private static final long BRIEF_NANOS = 3_000;
    private static final int BRIEF_SERIES = 16;
    private static final int REMEMBERED_NAMES = 64;

    final Recorder recorder;

    private final long[] namesLogged = new long[REMEMBERED_NAMES];
    private long running;
    private long lastQueued;
    private int runsOfLastQueued;
    private long offersPaidUntil;
    private long briefIntervals;
    private long undatedWakeUp;

    MachineLog(Recorder recorder, ChunkPool pool) {
        super(pool);
        this.recorder = recorder;
    }

    /** Whether a start has been logged, and no stop since. */
    boolean isRunning() {
        return running != 0;
    }

    void created(long id, int origin, String name) {
        readClock();
        append(Entry.of(Entry.CREATED, origin, id));
        named(id, name);
        queued(id, 0);
    }

    void woken(Fiber fiber) {
        long entry = Entry.of(Entry.WOKEN, 0, fiber.id());
        if (briefIntervals >= BRIEF_SERIES && isRunning() && undatedWakeUp == 0) {
            undatedWakeUp = entry;
        } else {
            readClock();
            append(entry);
        }
        queued(fiber.id(), fiber.tracedRuns);
    }

    private void queued(long id, int runs) {
        lastQueued = id;
        runsOfLastQueued = runs;
    }

    /** The count of its earlier runs, zero for a new goroutine, shows whether it has been elsewhere since it was queued. */
    void started(Machine machine, long id, int earlierRuns) {
        if (id != lastQueued || earlierRuns != runsOfLastQueued) readClock();
        lastQueued = 0;
        running = id;
        append(startEntry(id, machine.processor())); // after the clock, so a revocation that this misses is later
    }

    static long startEntry(long id, @Nullable Processor processor) {
        return Entry.of(Entry.STARTED, processor == null ? 0 : processor.id() + 1, id);
    }

    void blocked(Fiber fiber) {
        long entry = Entry.of(Entry.BLOCKED, Reasons.numberFor(fiber), fiber.tracedRuns);
        stopping(fiber.thread().getName());
        boolean offer = offersPaidUntil <= time();
        if (offer) offersPaidUntil = Math.max(offersPaidUntil, time() - OFFER_BURST_NANOS) + NANOS_PER_OFFER;
        append(entry, offer ? fiber : null);
    }

    void stopped(int kind, String name) {
        stopping(name);
        append(Entry.of(kind, 0, 0));
    }

    void released(Machine machine) {
        readClock();
        append(Entry.of(Entry.RELEASED, 0, machine.id()));
        lastQueued = 0;
    }

    private void stopping(String name) {
        named(running, name);
        running = 0;
        readClock();
    }

    private void named(long id, String name) {
        if (name.isEmpty()) return;
        long print = id << Integer.SIZE ^ name.hashCode();
        int slot = (int) (id % REMEMBERED_NAMES);
        if (namesLogged[slot] == print) return;
        namesLogged[slot] = print;
        append(Entry.of(Entry.NAMED, 0, id), name);
    }

    private void readClock() {
        long now = SchedulerCore.realTime();
        boolean brief = now - time() < BRIEF_NANOS;
        if (brief && undatedWakeUp != 0) append(undatedWakeUp);
        undatedWakeUp = 0;
        briefIntervals = brief ? briefIntervals + 1 : 0;
        appendTime(now);
    }
}
