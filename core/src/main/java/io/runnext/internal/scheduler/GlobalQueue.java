package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * An unbounded queue that all machines share, oldest first. It is a chain of small arrays, so half a ring joins it in
 * one step and it shrinks as it drains.
 *
 * <p><b>Ownership.</b> The lock guards everything. {@code size} is also read without it, and writing it is the fence
 * that comes before a pusher's look at the idle machines.
 */
final class GlobalQueue {
    private static final int SEGMENT = 64;

    private static final class Segment {
        final @Nullable Task[] tasks;
        int taken;
        int filled;

        @Nullable
        Segment next;

        Segment(@Nullable Task[] tasks, int filled) {
            this.tasks = tasks;
            this.filled = filled;
        }
    }

    private final SpinLock lock = new SpinLock();
    private Segment first = new Segment(new Task[SEGMENT], 0);
    private Segment last = first;
    private volatile int size;

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Changes nothing if it runs out of memory. */
    void push(Task task) {
        lock.lock();
        try {
            if (last.filled == last.tasks.length) append(new Segment(new Task[SEGMENT], 0));
            last.tasks[last.filled++] = task;
            resize(1);
        } finally {
            lock.unlock();
        }
    }

    /** Moves in the older half of a full ring, whose owner calls this. Changes nothing if it runs out of memory. */
    void takeOverflow(RunQueue ring) {
        var segment = new Segment(new Task[ring.capacity() / 2], ring.capacity() / 2);
        if (!ring.takeOverflow(segment.tasks)) return;
        lock.lock();
        append(segment);
        resize(segment.filled);
        lock.unlock();
    }

    @Nullable
    Task poll() {
        if (size == 0) return null;
        lock.lock();
        Task task = null;
        if (size > 0) {
            task = remove();
            resize(-1);
        }
        lock.unlock();
        return task;
    }

    /** Moves one taker's share, at most {@code most} tasks, to the empty ring that the caller owns. */
    boolean moveShareTo(RunQueue ring, int takers, int most) {
        if (size == 0) return false;
        lock.lock();
        int count = Math.min(Math.min(size, size / takers + 1), most);
        for (int i = 0; i < count; i++) ring.push(remove());
        resize(-count);
        lock.unlock();
        return count > 0;
    }

    private void resize(int change) {
        int before = size;
        size = before + change;
    }

    private void append(Segment segment) {
        last.next = segment;
        last = segment;
    }

    private Task remove() {
        while (first.taken == first.filled && first.next != null) {
            Segment spent = first;
            first = first.next;
            spent.next = null; // a dead segment in the old generation would keep the whole chain alive
        }
        Task task = first.tasks[first.taken];
        first.tasks[first.taken++] = null;
        if (task == null) throw new AssertionError();
        return task;
    }
}
