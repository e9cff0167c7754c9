package io.runnext.internal.scheduler;

import io.runnext.internal.timer.TimerWheel;
import org.jspecify.annotations.Nullable;

/**
 * A permit to run goroutines, with the queue, timers and idle workers that go with it.
 *
 * <p>To take a processor from a machine that does not know it, {@link ProcessorTable} marks this object revoked and
 * puts a new one, with the same number and timers, in its place. The machine goes on using the old object until it
 * notices, so it needs no atomic claim on any operation.
 *
 * <p><b>Ownership.</b> The owner alone uses the plain fields; the table's lock orders one owner before the next, and
 * guards writes to {@code owner} and {@code revoked}.
 */
public final class Processor {
    final int id;
    final TimerWheel timers;
    final RunQueue queue = new RunQueue(RunQueue.CAPACITY);
    final WorkerPool.Cache workers = new WorkerPool.Cache();

    volatile @Nullable Machine owner;
    volatile boolean revoked;

    /** Counts time slices. A task from {@code runnext} inherits the slice, so it does not count. */
    int ticks;

    /** What a thief last saw here, and when. Thieves write these racily: they only steer {@link Search}. */
    int seenMark;

    int seenRun;
    int seenOwner;
    int seenOperations;
    boolean seenWork;
    long seenAt;

    Processor(int id, TimerWheel timers) {
        this.id = id;
        this.timers = timers;
    }

    public int id() {
        return id;
    }

    public @Nullable Machine owner() {
        return owner;
    }

    /** Tasks in the ring; as in Go, without the one in {@code runnext}. */
    public int queueLength() {
        return queue.size();
    }

    public int ticks() {
        return ticks;
    }

    public int timerCount() {
        return timers.size();
    }

    public int idleWorkerCount() {
        return workers.size();
    }
}
