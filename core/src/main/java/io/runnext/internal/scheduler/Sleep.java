package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Epoll;
import io.runnext.internal.netpoll.NetPoller;
import io.runnext.internal.timer.Timer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** How one machine sleeps and polls the network. Only that machine uses it. */
final class Sleep {
    /** A machine beyond the number of processors ends after sleeping this long. */
    private static final long RETIRE_NANOS = 5_000_000_000L;

    /** After a sleep shorter than this, spinning a little is likely to save the next one. */
    private static final long BRIEF_NANOS = 80_000;

    private final Machine machine;
    private final SchedulerCore scheduler;
    private final TimerPrecision precision;
    private Epoll.@Nullable Events events;
    private int undelivered;
    private boolean brief;

    Sleep(Machine machine, SchedulerCore scheduler) {
        this.machine = machine;
        this.scheduler = scheduler;
        this.precision = machine.precision;
    }

    /** Sleeps without a processor. Returns true, as a searcher, when there may be work; false to retire. */
    boolean untilNeeded(boolean searching, long watchNanos) {
        IdleMachines idle = scheduler.idle;
        long start = scheduler.now();
        long keepUntil = idle.enlist(machine, watchNanos);
        if (scheduler.isTerminated()) idle.wakeAll(); // we enlist and then look; terminate does the reverse
        if (searching) idle.stopSearching();
        else idle.ensureCovered();
        if (scheduler.throttle.isCrowded()) precision.hurry(TimerPrecision.MACHINE_SLICE_NANOS);
        else precision.yieldPriority();
        boolean needed = true;
        boolean woken = true;
        if (keepUntil >= 0) {
            try {
                keep(keepUntil, start, watchNanos > 0);
                woken = !machine.sleeping || undelivered > 0;
            } finally {
                idle.resign(machine);
            }
        } else {
            needed = park(start);
        }
        brief = woken && scheduler.now() - start < BRIEF_NANOS;
        return needed;
    }

    boolean wasBrief() {
        return brief;
    }

    /** Wakes the goroutines whose sockets are ready. Returns whether there was any event. */
    boolean pollNetwork() {
        NetPoller poller = scheduler.network.poller();
        if (poller == null) return false;
        if (undelivered > 0) {
            int count = undelivered;
            undelivered = 0;
            return poller.deliver(events(), count);
        }
        if (scheduler.idle.hasKeeper()) return false; // it is blocked in the poller
        scheduler.network.polledAt(scheduler.now());
        return poller.poll(events());
    }

    /** Whether the wait that ended this machine's sleep brought events, which {@link #pollNetwork} delivers. */
    boolean holdsEvents() {
        return undelivered > 0;
    }

    void dispose() {
        if (events != null) events.free();
    }

    private void keep(long deadline, long start, boolean watch) {
        for (long now = start; machine.sleeping && now < deadline; now = scheduler.now()) {
            long nanos = deadline - now;
            if (!watch) precision.prepareFor(nanos);
            NetPoller poller = scheduler.network.poller();
            if (poller == null) {
                parkFor(deadline == Timer.NEVER ? 0 : nanos);
                continue;
            }
            Epoll.Events room = events();
            if (watch) precision.prepareFor(nanos); // or the poller would round the wait up to a millisecond
            machine.blockedIn = poller;
            if (machine.sleeping) undelivered = poller.await(room, nanos);
            machine.blockedIn = null;
            if (undelivered > 0) return;
        }
    }

    private boolean park(long start) {
        long retireAt = start + RETIRE_NANOS;
        for (long now = start; machine.sleeping; now = scheduler.now()) {
            if (now < retireAt) parkFor(retireAt - now);
            else if (scheduler.machines.hasSpare() && scheduler.idle.withdraw(machine)) return false;
            else retireAt = now + RETIRE_NANOS;
        }
        return true;
    }

    private static void parkFor(long nanos) {
        Thread.interrupted(); // a stray interrupt would make every park return at once
        if (nanos == 0) LockSupport.park();
        else LockSupport.parkNanos(nanos);
    }

    private Epoll.Events events() {
        if (events == null) events = new Epoll.Events();
        return events;
    }
}
