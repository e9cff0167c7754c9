package io.runnext.internal.trace;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A piece of an {@link EventLog}.
 *
 * <p><b>Ordering.</b> The producer fills an entry and its note, then releases {@code size}; it sets {@code next} only
 * when the chunk is full, and never touches the chunk again. The consumer acquires both, and clears the notes it reads.
 */
final class Chunk {
    static final int CAPACITY = 1024;
    static final int BYTES = CAPACITY * (Long.BYTES + Integer.BYTES);

    private static final AtomicIntegerFieldUpdater<Chunk> SIZE =
            AtomicIntegerFieldUpdater.newUpdater(Chunk.class, "size");

    final long[] entries = new long[CAPACITY];
    final @Nullable Object[] notes = new Object[CAPACITY];
    volatile int size;

    /** The next in its log, or in the pool. */
    volatile @Nullable Chunk next;

    void publish(int newSize) {
        SIZE.lazySet(this, newSize);
    }
}
