package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.SchedulerCore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The JVM's schedulers and their goroutines.
 *
 * <p>A leak search must run alone: whoever held a list of goroutines would hide leaks from it, and it hides goroutines
 * from the lists. No scheduler thread takes these locks.
 */
public final class Population {
    /** Guarded by itself. Weak, so a closed scheduler stays for just as long as threads survive it. */
    private static final Map<SchedulerCore, Boolean> SCHEDULERS = new WeakHashMap<>();

    private static final ReadWriteLock LOCK = new ReentrantReadWriteLock();

    private Population() {}

    public static void add(SchedulerCore scheduler) {
        synchronized (SCHEDULERS) {
            SCHEDULERS.put(scheduler, true);
        }
    }

    static List<SchedulerCore> schedulers() {
        synchronized (SCHEDULERS) {
            return List.copyOf(SCHEDULERS.keySet());
        }
    }

    /** Applies the function to the fibers that hold a goroutine. Its result must not refer to them. */
    public static <T> T examine(Function<List<Fiber>, T> function) {
        return examine(schedulers(), function);
    }

    /** The same for some schedulers. */
    public static <T> T examine(List<SchedulerCore> schedulers, Function<List<Fiber>, T> function) {
        LOCK.readLock().lock();
        try {
            List<Fiber> fibers = new ArrayList<>();
            for (SchedulerCore scheduler : schedulers) {
                for (Fiber fiber : scheduler.fibers.snapshot()) {
                    if (fiber.id() != 0) fibers.add(fiber);
                }
            }
            return function.apply(fibers);
        } finally {
            LOCK.readLock().unlock();
        }
    }

    static <T> T alone(Supplier<T> work) {
        LOCK.writeLock().lock();
        try {
            return work.get();
        } finally {
            LOCK.writeLock().unlock();
        }
    }

    /** Goroutines from {@code go} that have no thread yet, given the fibers of those that have. */
    static long unstarted(List<SchedulerCore> schedulers, List<Fiber> fibers) {
        long live = 0;
        for (SchedulerCore scheduler : schedulers) {
            if (!scheduler.isTerminated()) live += scheduler.machines.liveCount(false);
        }
        return Math.max(live - fibers.stream().filter(Fiber::isWorker).count(), 0);
    }
}
