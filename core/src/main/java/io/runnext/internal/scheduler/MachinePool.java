package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import io.runnext.internal.support.Warning;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A scheduler's machines, and the sums of their counters. Sysmon starts machines, so that no goroutine needs the stack
 * or the time for it.
 *
 * <p><b>Ownership.</b> The lock guards the list and the counts of retired machines.
 */
public final class MachinePool {
    private static final AtomicInteger IDS = new AtomicInteger();

    private final SchedulerCore scheduler;
    private final int limit;
    private final Warning atLimit;
    private final Warning refused =
            new Warning("the system refused to create a thread; work waits until it allows one");
    private final SpinLock lock = new SpinLock();
    private final List<Machine> machines = new ArrayList<>();
    private final Counters retired = new Counters();
    private volatile int count;

    /** What happened on threads that are not this scheduler's machines. */
    private final AtomicLong spawnedElsewhere = new AtomicLong();

    private final AtomicLong finishedElsewhere = new AtomicLong();
    private final AtomicLong threadsStartedElsewhere = new AtomicLong();
    private final AtomicLong threadsEndedElsewhere = new AtomicLong();

    MachinePool(SchedulerCore scheduler, int limit) {
        this.scheduler = scheduler;
        this.limit = limit;
        this.atLimit = new Warning("all " + limit + " threads (runnext.maxthreads) are blocked or busy;"
                + " work waits until one is free");
    }

    public int count() {
        return count;
    }

    public int limit() {
        return limit;
    }

    public List<Machine> snapshot() {
        lock.lock();
        try {
            return List.copyOf(machines);
        } finally {
            lock.unlock();
        }
    }

    /** The counts so far. */
    public Counters totals() {
        var sum = new Counters();
        lock.lock();
        sum.add(retired);
        for (int i = 0; i < machines.size(); i++) sum.add(machines.get(i).counters);
        lock.unlock();
        sum.spawned += spawnedElsewhere.get();
        sum.finished += finishedElsewhere.get();
        sum.threadsStarted += threadsStartedElsewhere.get();
        sum.threadsEnded += threadsEndedElsewhere.get();
        return sum;
    }

    /**
     * Goroutines that have not ended, with or without those from the {@code Thread} API. Ends are summed before
     * starts, so the result may be too high but never too low, and zero is exact.
     */
    public long liveCount(boolean withThreads) {
        Counters earlier = totals();
        VarHandle.acquireFence();
        Counters later = totals();
        return later.spawned - earlier.finished + (withThreads ? later.threadsStarted - earlier.threadsEnded : 0);
    }

    void spawnedElsewhere() {
        spawnedElsewhere.incrementAndGet();
    }

    void finishedElsewhere() {
        finishedElsewhere.incrementAndGet();
    }

    void threadStartedElsewhere() {
        threadsStartedElsewhere.incrementAndGet();
    }

    void threadEndedElsewhere() {
        threadsEndedElsewhere.incrementAndGet();
    }

    boolean hasSpare() {
        return count > scheduler.processors.all().length;
    }

    /**
     * Sysmon only. Starts a machine, as a searcher, and returns false if none can be had now. With the first come those
     * that will run beside it, so that they can be spaced out.
     */
    boolean startNext() {
        int companions = count > 0 ? 0 : Math.min(Math.min(scheduler.maxProcs(), scheduler.cores.count()), limit) - 1;
        if (!start()) return false;
        if (companions <= 0) return true;
        var spacer = new Spacer(companions);
        for (int i = 0; i < companions; i++) {
            spacer.addGap();
            scheduler.idle.addWake();
            if (!start()) scheduler.idle.cancelWake();
        }
        spacer.release();
        return true;
    }

    private boolean start() {
        if (count >= limit) {
            if (scheduler.hasSharedWork() || scheduler.hasIdleLocalWork()) atLimit.print();
            return false;
        }
        Machine machine = null;
        try {
            int id = IDS.incrementAndGet();
            machine = new Machine(scheduler, id, "runnext-m-".concat(Integer.toString(id)));
            add(machine);
            machine.start();
            return true;
        } catch (OutOfMemoryError e) {
            if (machine == null) return false;
            exited(machine);
            refused.print();
            return false;
        }
    }

    private void add(Machine machine) {
        lock.lock();
        try {
            machines.add(machine);
            count = machines.size();
        } finally {
            lock.unlock();
        }
    }

    void exited(Machine machine) {
        lock.lock();
        if (machines.remove(machine)) retired.add(machine.counters);
        count = machines.size();
        lock.unlock();
        if (scheduler.isTerminated()) scheduler.sysmon.wake();
    }
}
