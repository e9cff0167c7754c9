package io.runnext.internal.trace;

import io.runnext.internal.scheduler.SchedulerCore;
import org.jspecify.annotations.Nullable;

/**
 * An endless queue of {@link Entry entries} from one producer to the trace's thread, which reads it through a
 * {@link Cursor}. Appending takes no lock and no fence, and encoding is left to the consumer.
 *
 * <p><b>Ownership.</b> One producer at a time uses all of this.
 */
class EventLog {
    private final ChunkPool pool;
    private Chunk chunk;
    private long[] entries;
    private int size;
    private long time = SchedulerCore.realTime();

    EventLog(ChunkPool pool) {
        this.pool = pool;
        pool.logsChanged(1);
        chunk = pool.take(time);
        entries = chunk.entries;
    }

    /** Where a cursor begins, if nothing has been appended. */
    final Chunk chunk() {
        return chunk;
    }

    /** The last time appended. */
    final long time() {
        return time;
    }

    /** Dates the entries that follow. */
    final void appendTime(long now) {
        time = now;
        append(Entry.ofTime(now));
    }

    final void append(long entry) {
        append(entry, null);
    }

    final void append(long entry, @Nullable Object note) {
        int index = size;
        if (index == Chunk.CAPACITY) {
            Chunk fresh = pool.take(time);
            if (fresh != pool.waste) chunk.next = fresh;
            chunk = fresh;
            entries = fresh.entries;
            index = 0;
        }
        entries[index] = entry;
        if (note != null) chunk.notes[index] = note;
        size = index + 1;
        chunk.publish(index + 1);
    }
}
