package io.runnext.internal.channel;

import io.runnext.internal.channel.Conduit.Status;
import io.runnext.internal.scheduler.Bias;
import io.runnext.internal.scheduler.Parking;
import io.runnext.internal.scheduler.WaitQueue;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.scheduler.Waiter;
import io.runnext.internal.timer.Timer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A select that holds all its channels' locks, and waits if no case is ready. It has an entry in each channel's queue,
 * and is itself the waiter that they wake.
 *
 * <p><b>Ordering.</b> Locks are taken in order of rank. One CAS on {@code winner} decides between the wakers of the
 * entries and the selecting thread, which claims it to give up. Everything is allocated before the first lock.
 */
final class Selection extends Waiter {
    private static final int OPEN = -1;
    private static final int GIVEN_UP = -2;
    private static final int FEW = 16;
    private static final AtomicIntegerFieldUpdater<Selection> WINNER =
            AtomicIntegerFieldUpdater.newUpdater(Selection.class, "winner");
    private static final Comparator<Entry> BY_RANK = Comparator.comparingLong(entry -> entry.conduit.rank());

    private final class Entry extends Waiter {
        final Operation operation;
        final Conduit conduit;

        /** Its place in {@code entries}. */
        int position;

        /** Step i of the random order in which the cases are tried is kept in entry i, to save an array. */
        int step;

        Entry(Operation operation, Conduit conduit) {
            super(operation.operand);
            this.operation = operation;
            this.conduit = conduit;
        }

        boolean sends() {
            return operation.kind == Operation.SEND;
        }

        WaitQueue queue() {
            return sends() ? conduit.senders() : conduit.receivers();
        }

        @Override
        protected boolean claim() {
            return WINNER.compareAndSet(Selection.this, OPEN, position);
        }

        @Override
        public void wake(int result) {
            Selection.this.wake(result);
        }
    }

    private final Entry[] entries;
    private int count;

    /** The case that runs if no channel is ready in time, and how long that is. */
    private @Nullable Operation fallback;

    private long patience = Timer.NEVER;
    private volatile int winner = OPEN;

    private Selection(Operation[] cases) {
        super(null);
        entries = new Entry[cases.length];
        for (Operation operation : cases) {
            Conduit conduit = operation.conduit;
            if (operation.kind == Operation.DISABLED) continue;
            if (conduit != null) entries[count++] = new Entry(operation, conduit);
            else considerFallback(operation);
        }
        if (count > 1) arrange();
    }

    static @Nullable Object run(Operation[] cases) throws Exception {
        var selection = new Selection(cases);
        Object result = selection.tryOrEnqueue();
        if (result == null) result = selection.await();
        Operation chosen = selection.winner >= 0 ? selection.entries[selection.winner].operation : selection.fallback;
        if (chosen == null) throw new AssertionError();
        return Selector.complete(chosen, result);
    }

    /** A time that has passed goes ahead of otherwise, as a ready case does. */
    private void considerFallback(Operation operation) {
        long nanos = operation.kind == Operation.OTHERWISE ? 0 : operation.nanosLeft();
        if (operation.kind == Operation.TIMED && nanos <= 0) nanos = -1;
        if (fallback == null || nanos < patience) {
            fallback = operation;
            patience = nanos;
        }
    }

    private void arrange() {
        if (count > FEW) Arrays.sort(entries, 0, count, BY_RANK);
        for (int i = 0; i < count; i++) {
            Entry entry = entries[i];
            long rank = entry.conduit.rank();
            int j = i;
            for (; j > 0 && entries[j - 1].conduit.rank() > rank; j--) entries[j] = entries[j - 1];
            entries[j] = entry;
        }
        for (int i = 0; i < count; i++) {
            int other = Selector.random(i + 1);
            entries[i].position = i;
            entries[i].step = entries[other].step;
            entries[other].step = i;
        }
    }

    /** Returns a case's value or status, or null with every entry queued. */
    private @Nullable Object tryOrEnqueue() {
        while (true) {
            Bias.Holder held = lockAll();
            Conduit owing = null;
            for (int i = 0; i < count; i++) {
                Entry entry = entries[entries[i].step];
                Object value = entry.value;
                Object result = value != null ? entry.conduit.sendLocked(value) : entry.conduit.receiveLocked();
                if (result != Status.WOULD_BLOCK) {
                    unlockAll(held);
                    WINNER.lazySet(this, entry.position);
                    return value != null ? Conduit.finishSend(result) : Conduit.finishReceive(result);
                }
                if (value != null && entry.conduit.owesReceivers()) owing = entry.conduit;
            }
            boolean waits = patience > 0;
            for (int i = 0; waits && i < count; i++) entries[i].queue().add(entries[i]);
            unlockAll(held);
            if (waits) return null;
            if (owing == null) return Status.DONE;
            owing.serveReceiver(false); // that channel is full only because of its relay
        }
    }

    private Object await() throws InterruptedException {
        long now = patience == Timer.NEVER ? 0 : Parking.now();
        int outcome = await(WaitReason.SELECT, now, Timer.deadlineAfter(now, patience));
        if (outcome == WAITING && !WINNER.compareAndSet(this, OPEN, GIVEN_UP)) {
            outcome = awaitUninterruptibly(WaitReason.SELECT);
        }
        withdrawLosers();
        if (outcome == WAITING) {
            if (Thread.interrupted()) throw new InterruptedException();
            return Status.DONE;
        }
        Entry won = entries[winner];
        if (outcome == Conduit.SHUT) return Status.CLOSED;
        Object received = won.sends() ? null : won.conduit.collect(won);
        return received != null ? received : Status.DONE;
    }

    private void withdrawLosers() {
        for (int i = 0; i < count; i++) {
            if (i != winner) entries[i].conduit.withdraw(entries[i], entries[i].queue());
        }
    }

    private Bias.@Nullable Holder lockAll() {
        if (count == 1) return entries[0].conduit.lock();
        for (int i = 0; i < count; i++) {
            if (isFirstOfItsChannel(i)) entries[i].conduit.lockAmongOthers();
        }
        return null;
    }

    private void unlockAll(Bias.@Nullable Holder held) {
        if (count == 1) {
            entries[0].conduit.unlock(held);
            return;
        }
        for (int i = 0; i < count; i++) {
            if (isFirstOfItsChannel(i)) entries[i].conduit.unlockAmongOthers();
        }
    }

    private boolean isFirstOfItsChannel(int index) {
        return index == 0 || entries[index].conduit != entries[index - 1].conduit;
    }
}
