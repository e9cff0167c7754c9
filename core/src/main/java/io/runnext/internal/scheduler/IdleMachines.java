package io.runnext.internal.scheduler;

import io.runnext.internal.netpoll.NetPoller;
import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Puts machines to sleep and wakes them, so that no task waits beside an idle processor.
 *
 * <p><b>No lost wake-up.</b> Whoever makes work visible (a task, an earlier timer, an idle processor) does so, fences,
 * and then wakes a machine unless one is searching. A machine that stops searching lowers the count, which fences, and
 * then looks at everything again in {@link #ensureCovered}. One of the two sees the other. A machine counts as
 * searching from the moment that somebody decides to wake it, so a burst of work wakes one machine, which wakes the
 * next. It is handed nothing: it competes for an idle processor itself. A burst into the global queue does not wait for
 * that chain, because the kernel often queues a woken thread behind its waker while another core falls idle.
 *
 * <p><b>The keeper</b> is the one sleeping machine that also waits for the next timer and for sockets. While a busy
 * processor works through a short queue faster than a thief could help, the keeper is <i>watching</i>: it looks again
 * within a fraction of a millisecond, and pushes to short queues wake nobody. That keeps goroutines that talk to each other on
 * one core, without a system call per message.
 *
 * <p><b>Ownership.</b> The lock guards the sleepers' list, and writes to the keeper's fields and to each machine's
 * {@code sleeping}.
 */
final class IdleMachines {
    /** A queue this long is worth a thief at once. */
    static final int LONG_QUEUE = 32;

    /** A keeper that found work a moment ago watches only this briefly, and any backlog is worth waking it. */
    private static final long BRIEF_WATCH_NANOS = 100_000;

    private static final int BACKLOG = 2;

    private final SchedulerCore scheduler;
    private final ProcessorTable processors;
    private final AtomicInteger searching = new AtomicInteger();
    private final SpinLock lock = new SpinLock();

    /** The latest sleeper comes first, so that spare machines stay asleep and retire. */
    private @Nullable Machine sleepers;

    private int sleeperCount;
    private volatile @Nullable Machine keeper;
    private volatile long keeperDeadline = Timer.NEVER;

    /** While the keeper watches, the length of ring that wakes it early. Otherwise zero. */
    private volatile int watchedBelow;

    IdleMachines(SchedulerCore scheduler, ProcessorTable processors) {
        this.scheduler = scheduler;
        this.processors = processors;
    }

    int searchingCount() {
        return searching.get();
    }

    int sleepingCount() {
        return sleeperCount + (keeper != null ? 1 : 0);
    }

    boolean hasKeeper() {
        return keeper != null;
    }

    /** Call after a fenced push to a processor's own queue. */
    void localWorkAdded(RunQueue queue) {
        if (processors.idleCount() == 0) scheduler.sysmon.alert();
        else if (searching.get() == 0 && queue.size() >= watchedBelow) wakeOne();
    }

    /** Call after a fenced push to a shared queue. */
    void workAdded() {
        int searchers = searching.get();
        if (processors.idleCount() == 0) scheduler.sysmon.alert();
        else if (searchers == 0) wakeOne();
        else if (searchers < scheduler.global.size() && searchers < scheduler.cores.spare()) wakeBeside(searchers);
    }

    /** Call after adding a timer. It needs no machine yet if the keeper or sysmon will be up before it is due. */
    void timerAdded(long wakeTime) {
        if (sleepsPast(wakeTime)) workAdded();
    }

    /**
     * Call after publishing the poller, which the keeper reads after taking its post. One that is parked must move there
     * even if a search is under way: a search ends without waking it, and nobody else polls while there is a keeper.
     */
    void pollerOpened() {
        Machine machine = keeper;
        if (machine != null) LockSupport.unpark(machine);
        else workAdded();
    }

    /** Whether neither the keeper nor sysmon will look at the timers again by this time. */
    boolean sleepsPast(long time) {
        return time < keeperDeadline && time < scheduler.sysmon.wakeTime();
    }

    /** Wakes a machine if a task or timer needs one. Call after releasing a processor or ending a search. */
    void ensureCovered() {
        if (processors.idleCount() == 0 || searching.get() != 0) return;
        if (isWorkVisible()) wakeOne();
        else timerAdded(processors.timerWakeTime());
    }

    /** Lets a machine search, unless half of the busy processors do so already. */
    boolean tryStartSearching() {
        if (2 * searching.get() >= processors.all().length - processors.idleCount()) return false;
        searching.incrementAndGet();
        return true;
    }

    void stopSearching() {
        searching.decrementAndGet();
        ensureCovered();
    }

    /** Counts a machine that is about to be started as searching. */
    void addWake() {
        searching.incrementAndGet();
    }

    /** Takes back the count of a wake-up for which no machine could be started. */
    void cancelWake() {
        searching.decrementAndGet();
    }

    /** Starts one search, unless one is under way, no processor is idle, or the keeper watches cores that are full. */
    void wakeOne() {
        if (searching.get() != 0 || processors.idleCount() == 0) return;
        if (watchedBelow == 0 || !scheduler.cores.mayBeFull()) wakeBeside(0);
    }

    /** Starts one more search, unless the number of searches has changed. */
    private void wakeBeside(int searchers) {
        if (!searching.compareAndSet(searchers, searchers + 1)) return;
        Machine machine = takeSleeper();
        if (machine != null) rouse(machine);
        else scheduler.sysmon.requestMachine();
    }

    /** Wakes every sleeper, for them to see that the scheduler has ended. */
    void wakeAll() {
        for (Machine machine = takeSleeper(); machine != null; machine = takeSleeper()) {
            searching.incrementAndGet();
            rouse(machine);
        }
    }

    /** Lists a machine that has no processor as asleep. Returns until when it keeps, or -1 if it is not the keeper. */
    long enlist(Machine machine, long watchNanos) {
        boolean watch = watchNanos > 0;
        long deadline = processors.timerWakeTime();
        if (watch) deadline = Math.min(deadline, scheduler.now() + watchNanos);
        lock.lock();
        machine.sleeping = true;
        if (keeper == null && processors.idleCount() > 0) {
            keeper = machine;
            keeperDeadline = deadline;
            if (watch) watchedBelow = watchNanos <= BRIEF_WATCH_NANOS ? BACKLOG : LONG_QUEUE;
        } else {
            machine.nextSleeper = sleepers;
            sleepers = machine;
            sleeperCount++;
            deadline = -1;
        }
        lock.unlock();
        return deadline;
    }

    /** Ends the keeper's turn. It is searching from now on, whether it was woken or woke by itself. */
    void resign(Machine machine) {
        lock.lock();
        if (machine.sleeping) searching.incrementAndGet();
        machine.sleeping = false;
        watchedBelow = 0;
        keeperDeadline = Timer.NEVER;
        keeper = null;
        lock.unlock();
    }

    /** Takes a sleeper off the list for good. Returns false if it has just been woken. */
    boolean withdraw(Machine machine) {
        lock.lock();
        boolean listed = machine.sleeping;
        if (listed) {
            Machine before = null;
            for (Machine at = sleepers; at != null && at != machine; at = at.nextSleeper) before = at;
            unlink(machine, before);
        }
        lock.unlock();
        return listed;
    }

    /** A woken keeper keeps its post until it resigns, so only one machine ever blocks in the poller. */
    private @Nullable Machine takeSleeper() {
        lock.lock();
        Machine machine = keeper;
        if (machine == null || !machine.sleeping) {
            machine = sleepers;
            if (machine != null) unlink(machine, null);
        }
        if (machine != null) machine.sleeping = false;
        lock.unlock();
        return machine;
    }

    private void unlink(Machine machine, @Nullable Machine before) {
        if (before == null) sleepers = machine.nextSleeper;
        else before.nextSleeper = machine.nextSleeper;
        machine.nextSleeper = null;
        sleeperCount--;
    }

    /** We cleared {@code sleeping} and now read {@code blockedIn}; the sleeper does the reverse. */
    private static void rouse(Machine machine) {
        NetPoller poller = machine.blockedIn;
        if (poller != null) poller.interruptWait();
        else LockSupport.unpark(machine);
    }

    private boolean isWorkVisible() {
        if (scheduler.hasSharedWork() || !scheduler.hogs.isEmpty()) return true;
        for (Processor processor : processors.all()) {
            RunQueue queue = processor.queue;
            boolean watched = processor.owner != null && queue.size() < watchedBelow;
            if (!watched && !queue.isEmpty()) return true;
        }
        return false;
    }
}
