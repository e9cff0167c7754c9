package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/** Waiters, oldest first, with a lock. The user holds that lock, or another of its choosing, for every call. */
public class WaitQueue extends SpinLock {
    /** The list is circular, so the newest is the one before this. */
    private @Nullable Waiter first;

    public final boolean isEmpty() {
        return first == null;
    }

    public final @Nullable Waiter first() {
        return first;
    }

    public final void add(Waiter waiter) {
        Waiter head = first;
        Waiter tail = head == null ? null : head.previous;
        if (head == null || tail == null) {
            waiter.next = waiter;
            waiter.previous = waiter;
            first = waiter;
        } else {
            waiter.next = head;
            waiter.previous = tail;
            tail.next = waiter;
            head.previous = waiter;
        }
    }

    public final void addFirst(Waiter waiter) {
        add(waiter);
        first = waiter;
    }

    /** Removes waiters, oldest first, until one can be claimed, and returns that one. */
    public final @Nullable Waiter claimFirst() {
        for (Waiter waiter = first; waiter != null; waiter = first) {
            if (waiter.next == waiter) { // the usual case, and short enough to be inlined
                first = null;
                waiter.next = null;
            } else {
                remove(waiter);
            }
            if (waiter.claim()) return waiter;
        }
        return null;
    }

    /** Like {@link #remove}, but takes the queue's own lock itself. */
    public final boolean withdraw(Waiter waiter) {
        lock();
        boolean removed = remove(waiter);
        unlock();
        return removed;
    }

    /** Returns false if a waker has removed it already. */
    public final boolean remove(Waiter waiter) {
        Waiter after = waiter.next;
        Waiter before = waiter.previous;
        if (after == null || before == null) return false;
        if (after == waiter) {
            first = null;
        } else {
            before.next = after;
            after.previous = before;
            if (first == waiter) first = after;
        }
        waiter.next = null;
        waiter.previous = null;
        return true;
    }
}
