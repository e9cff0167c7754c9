package io.runnext.internal.scheduler;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One processor's ready tasks: a ring, oldest first, and the {@code runnext} slot that goes ahead of it.
 *
 * <p><b>Ownership.</b> Only the owner writes slots and {@code tail}, and fills {@code next}. Anyone may take, by a CAS
 * on {@code head} or a swap of {@code next}.
 *
 * <p><b>Invariant.</b> {@code 0 <= tail - head <= capacity}.
 *
 * <p><b>Ordering.</b> The owner fills a slot, then releases {@code tail}; a taker that acquires {@code tail} sees the
 * task. A taker reads slots before its CAS and drops them if it loses. The owner acquires {@code head} before it reuses
 * or clears a slot, so a winner's reads are intact.
 *
 * <p>Pushing wakes nobody: see {@link IdleMachines}.
 */
final class RunQueue {
    static final int CAPACITY = 256;

    private static final AtomicIntegerFieldUpdater<RunQueue> HEAD =
            AtomicIntegerFieldUpdater.newUpdater(RunQueue.class, "head");
    private static final AtomicIntegerFieldUpdater<RunQueue> TAIL =
            AtomicIntegerFieldUpdater.newUpdater(RunQueue.class, "tail");
    private static final AtomicReferenceFieldUpdater<RunQueue, @Nullable Task> NEXT =
            AtomicReferenceFieldUpdater.<RunQueue, @Nullable Task>newUpdater(RunQueue.class, Task.class, "next");

    private final @Nullable Task[] slots;
    private volatile int head;
    private volatile int tail;
    private volatile @Nullable Task next;

    /** Owner only. Slots before this index hold no stale task. */
    private int cleared;

    /** The capacity is a power of two. */
    RunQueue(int capacity) {
        slots = new Task[capacity];
    }

    int capacity() {
        return slots.length;
    }

    /** Owner only. */
    boolean isFull() {
        return tail - head == slots.length;
    }

    /** Owner only, and not when full. */
    void push(Task task) {
        int index = tail;
        slots[index & (slots.length - 1)] = task;
        TAIL.lazySet(this, index + 1);
    }

    /** Owner only, and not when full. The task that was next moves to the ring. The swap is a full fence. */
    void pushNext(Task task) {
        Task displaced = NEXT.getAndSet(this, task);
        if (displaced != null) push(displaced);
    }

    boolean hasNext() {
        return next != null;
    }

    @Nullable
    Task pollNext() {
        return next == null ? null : NEXT.getAndSet(this, null);
    }

    /** Owner only. Whether the next task is a thread, and the oldest is a child of its that has not started. */
    boolean isParentAheadOfChild() {
        int index = head;
        return next instanceof Fiber parent
                && index != tail
                && slots[index & (slots.length - 1)] instanceof Goroutine child
                && child.parentId == parent.id;
    }

    /** The oldest task of the ring. */
    @Nullable
    Task poll() {
        while (true) {
            int index = head;
            if (index == tail) return null;
            Task task = slots[index & (slots.length - 1)];
            if (HEAD.compareAndSet(this, index, index + 1)) return task;
        }
    }

    /** Owner only. Fills the batch with the oldest tasks of a full ring. False if a thief has made room instead. */
    boolean takeOverflow(@Nullable Task[] batch) {
        int index = head;
        if (tail - index != slots.length) return false;
        for (int i = 0; i < batch.length; i++) batch[i] = slots[(index + i) & (slots.length - 1)];
        return HEAD.compareAndSet(this, index, index + batch.length);
    }

    /** Owner only, with an empty ring. Moves in the older half of the victim's ring, rounded up. */
    boolean stealHalf(RunQueue victim) {
        int mask = slots.length - 1;
        int end = tail;
        while (true) {
            int index = victim.head;
            int available = victim.tail - index;
            if (available == 0) return false;
            if (available > slots.length) continue; // head moved between the two reads
            int count = available - available / 2;
            for (int i = 0; i < count; i++) slots[(end + i) & mask] = victim.slots[(index + i) & mask];
            if (HEAD.compareAndSet(victim, index, index + count)) {
                TAIL.lazySet(this, end + count);
                return true;
            }
            for (int i = 0; i < count; i++) slots[(end + i) & mask] = null;
        }
    }

    /** Owner only. Drops the references that takers left in the ring, so that finished work can be collected. */
    void forgetTaken() {
        int taken = head;
        int oldestIntact = tail - slots.length;
        if (oldestIntact - cleared > 0) cleared = oldestIntact;
        for (; taken - cleared > 0; cleared++) slots[cleared & (slots.length - 1)] = null;
    }

    /** Tasks in the ring. Racy for anyone but the owner. */
    int size() {
        int taken = head;
        return Math.min(tail - taken, slots.length);
    }

    /** Never true while a task stays queued throughout, even one that moves from {@code next} to the ring. */
    boolean isEmpty() {
        while (true) {
            int end = tail;
            if (end != head || next != null) return false;
            if (end == tail) return true;
        }
    }

    /** A mark for {@link #stillHolds}. */
    int mark() {
        return tail;
    }

    /** Whether some task that was in the ring at the mark is still there. */
    boolean stillHolds(int mark) {
        return mark - head > 0;
    }
}
