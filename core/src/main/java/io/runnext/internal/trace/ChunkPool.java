package io.runnext.internal.trace;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory between the scheduler and the trace's thread. Nobody waits for a chunk: when there is none the pool
 * has <i>overflowed</i>, for good, and the rest of this recorder's entries are thrown away.
 *
 * <p><b>Ownership.</b> The lock guards the free list and the allowance.
 */
final class ChunkPool {
    private static final int MAX_BYTES = 32 << 20;

    /** Where entries go after an overflow. Many write it, and nobody reads it. */
    final Chunk waste = new Chunk();

    private final SpinLock lock = new SpinLock();
    private @Nullable Chunk free;
    private int allowance = MAX_BYTES / Chunk.BYTES;
    private volatile long completeUntil = Long.MAX_VALUE;

    /** Returns {@link #waste} on overflow. The time is that of the entry that needs the room. */
    Chunk take(long time) {
        if (hasOverflowed()) return waste;
        lock.lock();
        Chunk chunk = free;
        if (chunk != null) free = chunk.next;
        boolean mayAllocate = chunk == null && allowance > 0;
        if (mayAllocate) allowance--;
        lock.unlock();
        try {
            if (mayAllocate) return new Chunk();
        } catch (OutOfMemoryError _) {
            // The heap is a bound too.
        }
        if (chunk == null) {
            overflow(time);
            return waste;
        }
        chunk.next = null;
        return chunk;
    }

    void give(Chunk chunk) {
        chunk.publish(0);
        lock.lock();
        chunk.next = free;
        free = chunk;
        lock.unlock();
    }

    /** Each log holds one chunk however little it is used, so that one does not count against the bound. */
    void logsChanged(int change) {
        lock.lock();
        allowance += change;
        if (allowance < 0 && free != null) {
            free = free.next;
            allowance++;
        }
        lock.unlock();
    }

    void overflow(long time) {
        lock.lock();
        completeUntil = Math.min(completeUntil, time);
        free = null;
        lock.unlock();
    }

    boolean hasOverflowed() {
        return completeUntil != Long.MAX_VALUE;
    }

    /** No entry before this time has been thrown away. */
    long completeUntil() {
        return completeUntil;
    }
}
