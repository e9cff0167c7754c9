package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every live thread of a scheduler, for dumps and shutdown. It is touched when a thread starts or ends, not when a
 * goroutine does. A machine adds to a shard of its own, and each shard's lock guards its array and its fibers' slots.
 */
public final class FiberRegistry {
    private static final int SHARDS = 32;
    private static final int SMALLEST = 16;

    private static final class Shard extends SpinLock {
        @Nullable
        Fiber[] fibers = new Fiber[SMALLEST];

        int size;
    }

    /** A fiber that is held only weakly for a while, to learn whether anything else holds it. */
    public static final class Loan extends WeakReference<Fiber> {
        private final boolean worker;
        private volatile boolean ended;

        private Loan(Fiber fiber) {
            super(fiber);
            worker = fiber.worker;
        }
    }

    private final SchedulerCore scheduler;
    private final Shard[] shards = new Shard[SHARDS];

    FiberRegistry(SchedulerCore scheduler) {
        this.scheduler = scheduler;
        Arrays.setAll(shards, _ -> new Shard());
    }

    /** Changes nothing if it runs out of memory. {@code hint} picks the shard. */
    public void add(Fiber fiber, int hint) {
        fiber.shard = (short) (hint & (SHARDS - 1));
        Shard shard = shards[fiber.shard];
        shard.lock();
        try {
            list(fiber, shard);
        } finally {
            shard.unlock();
        }
    }

    /** Unlists a fiber until {@link #reclaim}. Returns null if it has ended. */
    public @Nullable Loan lend(Fiber fiber) {
        var loan = new Loan(fiber);
        Shard shard = shards[fiber.shard];
        shard.lock();
        boolean listed = unlist(fiber, shard);
        if (listed) fiber.loan = loan;
        shard.unlock();
        return listed ? loan : null;
    }

    /** Ends a loan. Returns true if the fiber was collected before it had ended; it then counts as ended. */
    public boolean reclaim(Loan loan) {
        Fiber fiber = loan.get();
        if (fiber == null) {
            if (loan.ended) return false;
            if (loan.worker) scheduler.machines.finishedElsewhere();
            else scheduler.machines.threadEndedElsewhere();
            return true;
        }
        Shard shard = shards[fiber.shard];
        shard.lock();
        try {
            if (!loan.ended) list(fiber, shard);
            fiber.loan = null;
        } finally {
            shard.unlock();
        }
        return false;
    }

    /** Returns false if it was neither listed nor lent. */
    private boolean remove(Fiber fiber) {
        Shard shard = shards[fiber.shard];
        shard.lock();
        Loan loan = fiber.loan;
        if (loan != null) {
            loan.ended = true;
            fiber.loan = null;
        }
        boolean known = loan != null || unlist(fiber, shard);
        shard.unlock();
        return known;
    }

    private static void list(Fiber fiber, Shard shard) {
        if (shard.size == shard.fibers.length) shard.fibers = Arrays.copyOf(shard.fibers, 2 * shard.size);
        fiber.slot = shard.size++;
        shard.fibers[fiber.slot] = fiber;
    }

    private static boolean unlist(Fiber fiber, Shard shard) {
        if (fiber.slot < 0) return false;
        Fiber last = shard.fibers[--shard.size];
        if (last != null) last.slot = fiber.slot;
        shard.fibers[fiber.slot] = last;
        shard.fibers[shard.size] = null;
        fiber.slot = -1;
        if (shard.size < shard.fibers.length / 8 && shard.fibers.length > 64 * SMALLEST) shrink(shard);
        return true;
    }

    /** The threads at about this moment, idle workers included. */
    public List<Fiber> snapshot() {
        var all = new ArrayList<Fiber>();
        for (Shard shard : shards) {
            @Nullable Fiber[] copy;
            shard.lock();
            try {
                copy = Arrays.copyOf(shard.fibers, shard.size);
            } finally {
                shard.unlock();
            }
            for (Fiber fiber : copy) {
                if (fiber != null) all.add(fiber);
            }
        }
        return all;
    }

    /** Two machines may both see a thread's end, if it was queued twice; it counts once. */
    void ended(Fiber fiber, Machine machine) {
        if (!remove(fiber) || fiber.worker) return;
        if (fiber.waitTimer != null) fiber.waitTimer.cancel();
        if (machine.scheduler == scheduler) machine.counters.threadsEnded++;
        else scheduler.machines.threadEndedElsewhere();
    }

    private static void shrink(Shard shard) {
        try {
            shard.fibers = Arrays.copyOf(shard.fibers, shard.fibers.length / 4);
        } catch (OutOfMemoryError _) {
            // The larger array still serves.
        }
    }
}
