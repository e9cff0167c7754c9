package io.runnext;

import io.runnext.internal.scheduler.Countdown;
import io.runnext.internal.scheduler.WaitQueue;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.scheduler.Waiter;
import io.runnext.internal.timer.Timer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scope waits for: its goroutines, which start in order as the limit allows, and the scopes nested in it.
 *
 * <p>A submitter waits while the limit is reached. If the scope's own goroutines all came to wait in that way, none
 * would ever end. When that is about to happen the work is evidently recursive, and from then on their submissions
 * queue without waiting.
 *
 * <p><b>Ownership.</b> The queue's lock guards all fields, and the entries' links.
 */
final class Roster {
    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int STARTED = 1;

    /** A place in the circular list. It stands for a {@link Child} or a nested {@link Scope}. */
    static final class Entry {
        private final Object subject;
        private Entry previous = this;
        private Entry next = this;
        private boolean cancelled;

        Entry(Object subject) {
            this.subject = subject;
        }
    }

    /** A goroutine that waits for its turn. */
    private static final class Ticket extends Waiter {
        final Child child;
        final boolean fromInside;
        boolean submitterWaits;

        Ticket(Child child, boolean fromInside) {
            super(null);
            this.child = child;
            this.fromInside = fromInside;
        }
    }

    private final int limit;
    private final WaitQueue queue = new WaitQueue();
    private final Entry head = new Entry(this);
    private final Countdown unfinished = new Countdown();
    private int running;
    private int waitingInside;
    private boolean recursive;
    private volatile boolean closed;

    Roster(int limit) {
        this.limit = limit;
    }

    /** Starts the goroutine, waiting for its turn if need be. */
    void submit(Child child, boolean fromInside) throws InterruptedException {
        var ticket = new Ticket(child, fromInside);
        lockOpen();
        boolean hasRoom = running < limit;
        enrol(child);
        if (hasRoom) running++;
        else enqueue(ticket);
        queue.unlock();
        if (hasRoom) child.start();
        else if (ticket.submitterWaits) awaitTurn(ticket);
    }

    /** Starts the goroutine if the limit allows that now. */
    boolean trySubmit(Child child) {
        lockOpen();
        boolean hasRoom = running < limit;
        if (hasRoom) {
            running++;
            enrol(child);
        }
        queue.unlock();
        if (hasRoom) child.start();
        return hasRoom;
    }

    /** Passes the turn of a goroutine that has ended to the next, if any, which the caller must start. */
    @Nullable
    Child finished(Child child) {
        queue.lock();
        unlink(child.entry);
        var next = (Ticket) queue.claimFirst();
        if (next == null) running--;
        else dequeued(next);
        queue.unlock();
        if (next != null && next.submitterWaits) next.wake(STARTED);
        unfinished.lower(1);
        return next == null ? null : next.child;
    }

    void add(Entry nested) {
        queue.lock();
        link(nested);
        queue.unlock();
    }

    void remove(Entry nested) {
        queue.lock();
        unlink(nested);
        queue.unlock();
    }

    /**
     * Gives one caller each goroutine and nested scope that was here at its first call, and then null. It moves them to
     * the back one by one, so that it needs no memory.
     */
    @Nullable
    Object nextToCancel() {
        queue.lock();
        Entry first = head.next;
        boolean fresh = first != head && !first.cancelled;
        if (fresh) {
            first.cancelled = true;
            unlink(first);
            link(first);
        }
        queue.unlock();
        return fresh ? first.subject : null;
    }

    /** The goroutines and nested scopes of this moment, oldest first. */
    List<Object> snapshot() {
        var all = new ArrayList<Object>();
        queue.lock();
        try {
            for (Entry entry = head.next; entry != head; entry = entry.next) all.add(entry.subject);
        } finally {
            queue.unlock();
        }
        return all;
    }

    void awaitGoroutines() throws InterruptedException {
        unfinished.await(Timer.NEVER);
    }

    /** Refuses goroutines from now on, if it is empty. Returns whether it is closed. */
    boolean tryClose() {
        queue.lock();
        if (head.next == head) closed = true;
        queue.unlock();
        return closed;
    }

    boolean isClosed() {
        return closed;
    }

    private void lockOpen() {
        queue.lock();
        if (!closed) return;
        queue.unlock();
        throw new IllegalStateException("the scope is closed");
    }

    private void enrol(Child child) {
        link(child.entry);
        unfinished.raise(1);
    }

    private void enqueue(Ticket ticket) {
        if (ticket.fromInside && waitingInside + 1 >= limit) recursive = true;
        ticket.submitterWaits = !(ticket.fromInside && recursive);
        if (ticket.submitterWaits && ticket.fromInside) waitingInside++;
        queue.add(ticket);
    }

    private void dequeued(Ticket ticket) {
        if (ticket.submitterWaits && ticket.fromInside) waitingInside--;
    }

    private void awaitTurn(Ticket ticket) throws InterruptedException {
        if (ticket.await(WaitReason.JOIN) == STARTED) return;
        queue.lock();
        boolean withdrawn = queue.remove(ticket);
        if (withdrawn) {
            dequeued(ticket);
            unlink(ticket.child.entry);
        }
        queue.unlock();
        if (!withdrawn) return; // it has started, and the interrupt stays pending
        unfinished.lower(1);
        throw new InterruptedException();
    }

    private void link(Entry entry) {
        entry.previous = head.previous;
        entry.next = head;
        head.previous.next = entry;
        head.previous = entry;
    }

    private static void unlink(Entry entry) {
        entry.previous.next = entry.next;
        entry.next.previous = entry.previous;
        entry.previous = entry;
        entry.next = entry;
    }
}
