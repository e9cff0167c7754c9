package io.runnext.internal.trace;

import io.runnext.internal.scheduler.Machine;
import org.jspecify.annotations.Nullable;

/** Reads one {@link EventLog}, and hands its chunks back. Only the trace's thread uses it. */
final class Cursor {
    /** Null for the log that all other threads share. */
    final @Nullable Machine machine;

    /** The time of the next entry. */
    long time;

    /** The goroutine of the last start. */
    long goroutine;

    private final ChunkPool pool;
    private Chunk chunk;
    private int position;
    private int limit;

    Cursor(@Nullable Machine machine, Chunk first, ChunkPool pool) {
        this.machine = machine;
        this.chunk = first;
        this.pool = pool;
    }

    /** Reads past times, and returns whether another kind of entry is next. */
    boolean seek() {
        while (position < limit || refill()) {
            long entry = chunk.entries[position];
            if (Entry.kind(entry) != Entry.TIME) return true;
            time = Entry.time(entry);
            position++;
        }
        return false;
    }

    /** After a successful {@link #seek}. */
    long next() {
        return chunk.entries[position++];
    }

    /** The note of the entry that {@link #next} has just returned. Must be called for each kind that may have one. */
    @Nullable
    Object takeNote() {
        Object note = chunk.notes[position - 1];
        if (note != null) chunk.notes[position - 1] = null;
        return note;
    }

    /** For a log that has been read to its end, and whose producer is gone. */
    void close() {
        if (chunk != pool.waste) pool.give(chunk);
        pool.logsChanged(-1);
    }

    private boolean refill() {
        if (chunk == pool.waste) return false;
        if (position == Chunk.CAPACITY) {
            Chunk next = chunk.next;
            if (next == null) return false;
            pool.give(chunk);
            chunk = next;
            position = 0;
        }
        limit = chunk.size;
        return position < limit;
    }
}
