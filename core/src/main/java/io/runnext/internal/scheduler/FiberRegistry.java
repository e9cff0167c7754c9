package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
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
            if (shard.size == shard.fibers.length) shard.fibers = Arrays.copyOf(shard.fibers, 2 * shard.size);
            fiber.slot = shard.size++;
            shard.fibers[fiber.slot] = fiber;
        } finally {
            shard.unlock();
        }
    }

    /** Returns false if it was not listed. */
    public boolean remove(Fiber fiber) {
        Shard shard = shards[fiber.shard];
        shard.lock();
        boolean listed = fiber.slot >= 0;
        if (listed) {
            Fiber last = shard.fibers[--shard.size];
            if (last != null) last.slot = fiber.slot;
            shard.fibers[fiber.slot] = last;
            shard.fibers[shard.size] = null;
            fiber.slot = -1;
            if (shard.size < shard.fibers.length / 8 && shard.fibers.length > 64 * SMALLEST) shrink(shard);
        }
        shard.unlock();
        return listed;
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
