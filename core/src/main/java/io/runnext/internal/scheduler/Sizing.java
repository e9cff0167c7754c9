package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;

/** Decides how many processors a scheduler has, and clears those that go. The lock guards the fields. */
final class Sizing {
    private final SchedulerCore scheduler;
    private final SpinLock lock = new SpinLock();
    private volatile boolean followsQuota;

    /** With a count of zero, the number follows the JVM's processor count until the user sets one. */
    Sizing(SchedulerCore scheduler, int count) {
        this.scheduler = scheduler;
        followsQuota = count == 0;
        scheduler.processors.resize(followsQuota ? quota() : count);
    }

    void followQuota() {
        scheduler.cores.recount();
        if (followsQuota) resize(quota(), false);
    }

    /** Returns the number before. It does nothing once the scheduler has ended. */
    int resize(int count, boolean byUser) {
        Processor[] removed = {};
        int before;
        lock.lock();
        try {
            before = scheduler.maxProcs();
            if (byUser) followsQuota = false;
            boolean wanted = count != before && (byUser || followsQuota) && !scheduler.isTerminated();
            if (wanted) removed = scheduler.processors.resize(count);
        } finally {
            lock.unlock();
        }
        clear(removed);
        if (count != before) scheduler.idle.workAdded();
        return before;
    }

    /** For a scheduler that has ended. The processors that it returns still hold their timers. */
    Processor[] removeAll() {
        Processor[] removed;
        lock.lock();
        try {
            removed = scheduler.processors.resize(0);
        } finally {
            lock.unlock();
        }
        clear(removed);
        return removed;
    }

    private void clear(Processor[] removed) {
        for (Processor processor : removed) {
            if (processor.owner == null) scheduler.workers.takeOver(processor.workers); // else its owner does that
            else scheduler.sysmon.processorRemoved();
            scheduler.evacuate(processor);
        }
    }

    private int quota() {
        return Math.min(scheduler.cores.count(), SchedulerCore.MOST_PROCESSORS);
    }
}
