package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * The duties of a busy machine that depend on the time. Reading the clock costs a fifth of a switch, so the machine
 * reads it every so many tasks, and adapts that number to come round about every 30 microseconds. When tasks suddenly
 * get longer, sysmon calls it back early. Only that machine uses this.
 */
final class Upkeep {
    private static final long PERIOD_NANOS = 32_000;
    private static final int LONGEST_INTERVAL = 256;

    /** How long goroutines may hand a slice on through {@code runnext} while others wait in the ring. */
    private static final long INHERITED_SLICE_NANOS = 500_000;

    /** How long local work may keep the machine from the global queue and from the poller. */
    private static final long SHARED_NANOS = 250_000;

    /** How long others may keep a machine from the hogs. With the length of a hog's turn, that leaves hogs a fifth. */
    private static final long BETWEEN_HOGS_NANOS = 8_000_000;

    private final SchedulerCore scheduler;
    private int interval = 1;
    private int countdown;
    private long now;
    private int sliceTick;
    private long sliceStart;
    private long globalPolledAt;
    private long hogTurnAt;

    /** What ran since the last upkeep. A queue's wait counts from the end of its turn, or a long turn would earn the next. */
    private boolean globalServed;

    private boolean hogServed;

    Upkeep(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    /** Counts one task, and returns whether upkeep comes first. */
    boolean countDown() {
        return --countdown < 0;
    }

    void makeDue() {
        countdown = 0;
    }

    /** A run has been cut short. Those that it was cut for go first, and not others that were preempted before it. */
    void afterPreemption() {
        globalServed = true;
        makeDue();
    }

    /** The time of the last upkeep. */
    long now() {
        return now;
    }

    /** Whether recent runs took about a microsecond or less. */
    boolean areRunsTiny() {
        return interval >= PERIOD_NANOS / 1_000;
    }

    /** Reads the clock, and ends an inherited slice that has run out. */
    void begin(Processor processor) {
        long elapsed = scheduler.now() - now;
        now += elapsed;
        if (elapsed < PERIOD_NANOS / 2) interval = Math.min(2 * interval, LONGEST_INTERVAL);
        else if (elapsed > 2 * PERIOD_NANOS) interval = (int) Math.max(interval * PERIOD_NANOS / elapsed, 1);
        countdown = interval - 1;

        RunQueue queue = processor.queue;
        queue.forgetTaken();
        if (processor.ticks != sliceTick) {
            sliceTick = processor.ticks;
            sliceStart = now;
        } else if (now - sliceStart > INHERITED_SLICE_NANOS) {
            if (queue.isFull()) scheduler.global.takeOverflow(queue);
            Task next = queue.pollNext();
            if (next != null) queue.push(next);
        }
    }

    boolean isNetworkDue() {
        return scheduler.network.isStale(now, SHARED_NANOS);
    }

    /** A task from the global queue, if local work has kept the machine from it for too long. */
    @Nullable
    Task pollOverdueGlobal() {
        if (globalServed) globalPolledAt = now;
        globalServed = false;
        if (now - globalPolledAt < SHARED_NANOS) return null;
        globalPolledAt = now;
        Task task = scheduler.pollShared();
        globalServed = task != null;
        return task;
    }

    /** A hog whose guaranteed turn has come. */
    @Nullable
    Task pollOverdueHog() {
        if (hogServed || scheduler.hogs.isEmpty()) hogTurnAt = now;
        hogServed = false;
        return now - hogTurnAt < BETWEEN_HOGS_NANOS ? null : pollHog();
    }

    @Nullable
    Task pollHog() {
        Task hog = scheduler.hogs.poll();
        if (hog != null) {
            makeDue();
            hogServed = true;
        }
        return hog;
    }
}
