package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.Chore;
import io.runnext.internal.support.Warning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Reports each lock cycle, and that all goroutines are asleep, once and on standard error. It looks less often the more
 * there is to look at, and takes stacks only of threads that have been stuck since its last look. Only its own thread
 * uses its fields.
 *
 * <p>It runs in every program, so a look that finds no suspect uses no lambda and no stream: linking those takes
 * milliseconds, more than an idle scheduler otherwise uses in a minute.
 */
public final class Watchdog implements Runnable, Function<List<Fiber>, Long> {
    private static final long PAUSE_NANOS = 2_000_000_000;
    private static final long PAUSE_PER_GOROUTINE_NANOS = 50_000;
    private static final long PAUSE_PER_STACK_NANOS = 2_000_000;

    /** This many looks in a row must find the same stillness. */
    private static final int STILL_LOOKS = 3;

    private final Chore chore = new Chore("the deadlock watchdog");
    private final Set<Set<Long>> reportedCycles = new HashSet<>();
    private Set<Long> lockWaiters = Set.of();
    private Optional<Stillness> stillness = Optional.empty();
    private int stillLooks;
    private boolean reportedAsleep;

    @Override
    public void run() {
        long pause = PAUSE_NANOS;
        while (true) {
            long until = SchedulerCore.realTime() + pause;
            for (long left = pause; left > 0; left = until - SchedulerCore.realTime()) {
                Thread.interrupted(); // a stray interrupt would make every park return at once
                LockSupport.parkNanos(left);
            }
            pause = look();
        }
    }

    /** Returns the pause before the next look. */
    public long look() {
        try {
            if (Chore.hasRoom()) return Population.examine(this);
        } catch (OutOfMemoryError | LinkageError | InternalError e) {
            chore.report(e);
        }
        return PAUSE_NANOS;
    }

    /** The look itself. A report counts as made only once it is printed, since writing it may run out of memory. */
    @Override
    public Long apply(List<Fiber> fibers) {
        List<Thread> stuck = stuckOnLocks(fibers);
        for (LockCycles.Cycle cycle : LockCycles.among(stuck)) {
            if (!reportedCycles.contains(cycle.threadIds())) new Warning(cycle.text()).print();
            reportedCycles.add(cycle.threadIds());
        }
        if (!reportedAsleep && isAllAsleep(fibers)) {
            new Warning("all goroutines are asleep - deadlock!\n" + Dump.text()).print();
            reportedAsleep = true;
        }
        return PAUSE_NANOS + PAUSE_PER_GOROUTINE_NANOS * fibers.size() + PAUSE_PER_STACK_NANOS * stuck.size();
    }

    private List<Thread> stuckOnLocks(List<Fiber> fibers) {
        List<Thread> waiters = LockCycles.lockWaiters(fibers);
        Set<Long> before = lockWaiters;
        lockWaiters = new HashSet<>();
        List<Thread> stuck = new ArrayList<>();
        for (Thread thread : waiters) {
            long mark = waitMark(thread);
            lockWaiters.add(mark);
            if (before.contains(mark)) stuck.add(thread);
        }
        return stuck;
    }

    /** Tells threads, and the waits of a goroutine, apart. A collision costs only a needless stack. */
    private static long waitMark(Thread thread) {
        Fiber fiber = Fiber.of(thread);
        return thread.threadId() + (fiber == null ? 0 : fiber.stoppedAt() << 20);
    }

    private boolean isAllAsleep(List<Fiber> fibers) {
        Optional<Stillness> before = stillness;
        stillness = Stillness.observe(fibers);
        stillLooks = stillness.equals(before) ? stillLooks + 1 : 1;
        return stillness.isPresent() && stillLooks >= STILL_LOOKS;
    }
}
