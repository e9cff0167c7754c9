package io.runnext.internal.channel;

import io.runnext.internal.jdk.OutOfLine;
import io.runnext.internal.scheduler.SafePoint;
import io.runnext.internal.scheduler.WaitQueue;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.scheduler.Waiter;
import java.lang.invoke.VarHandle;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The workings of one channel.
 *
 * <p><b>Locks.</b> A plain send locks the inlet and a plain receive the outlet: see {@link Ends}. Anything that involves
 * a waiter, or closing, locks both; so either is enough to read those. Waking happens after unlocking.
 *
 * <p><b>Ordering.</b> A null slot is empty. A sender releases a slot that a receiver acquires, and the receiver
 * releases the emptied slot that a later sender acquires.
 *
 * <p><b>The relay.</b> A send goes straight to a parked receiver. But if more are parked, later values go to the buffer
 * until that one has resumed, and it then passes the oldest to the next. A burst into a pool of idle workers thus costs
 * a few switches, not one per worker. Invariant: receivers wait beside a non-empty buffer only while {@code relaying}.
 */
public final class Conduit extends Ends {
    /** What the operations return instead of a value. */
    public enum Status {
        DONE,
        WOULD_BLOCK,
        CLOSED
    }

    /** A waiter's outcomes. */
    static final int SERVED = 1;

    static final int SHUT = 2;

    /** A larger buffer starts at this size, and grows as it fills. */
    private static final int FIRST_LENGTH = 4096;

    /** These keep {@link #send} and {@link #receive} small. */
    private static final BiFunction<Conduit, Object, Object> SEND_OR_ENQUEUE = OutOfLine.of(Conduit::sendOrEnqueue);

    private static final BiFunction<Conduit, Object, Object> RECEIVE_OR_ENQUEUE =
            OutOfLine.of((conduit, _) -> conduit.receiveOrEnqueue());

    private static final int LONGEST = Integer.MAX_VALUE - 8;
    private static final @Nullable Object[] NO_SLOTS = {};

    private @Nullable Object[] slots;
    private volatile boolean closed;
    private @Nullable Throwable cause;

    /**
     * Never read. It makes the typed wrapper escape, because JDK 25.0.3 can lose such an object when it deoptimises
     * code like {@code (even ? a : b).send(x)}, after it has replaced both by their fields.
     */
    public @Nullable Object wrapper;

    public Conduit(int capacity) {
        super(capacity);
        slots = capacity == 0 ? NO_SLOTS : new Object[Math.min(capacity, FIRST_LENGTH)];
    }

    /**
     * Returns false if the channel is closed. This and {@link #receive} park in a small method, which the compiler
     * inlines into the caller: after a switch, every return to an older frame is mispredicted.
     */
    public boolean send(Object value) throws InterruptedException {
        begin();
        if (capacity > 0 && sendPlainly(value)) return true;
        Object result = SEND_OR_ENQUEUE.apply(this, value);
        if (!(result instanceof Waiter self)) return result == Status.DONE;
        int outcome = self.await(WaitReason.CHANNEL_SEND);
        if (outcome == Waiter.WAITING) outcome = giveUp(self, senders(), WaitReason.CHANNEL_SEND);
        self.finish();
        return outcome != SHUT;
    }

    /** Returns null if the channel is closed and drained. */
    public @Nullable Object receive() throws InterruptedException {
        begin();
        Object result = capacity > 0 ? receivePlainly() : null;
        if (result != null) return result;
        result = RECEIVE_OR_ENQUEUE.apply(this, this);
        if (!(result instanceof Waiter self)) return result == Status.CLOSED ? null : result;
        if (self.await(WaitReason.CHANNEL_RECEIVE) == Waiter.WAITING) {
            giveUp(self, receivers(), WaitReason.CHANNEL_RECEIVE);
        }
        return collect(self);
    }

    /** Returns a status, or the caller's waiter. */
    private Object sendOrEnqueue(Object value) {
        Holder held = lock();
        Object result;
        try {
            result = sendLocked(value);
            if (result == Status.WOULD_BLOCK) return enqueue(senders(), value);
        } finally {
            unlock(held);
        }
        return finishSend(result);
    }

    /** Returns a value, a status, or the caller's waiter. */
    private Object receiveOrEnqueue() {
        Holder held = lock();
        Object result;
        try {
            result = receiveLocked();
            if (result == Status.WOULD_BLOCK) return enqueue(receivers(), null);
        } finally {
            unlock(held);
        }
        return finishReceive(result);
    }

    private static Waiter enqueue(WaitQueue queue, @Nullable Object value) {
        Waiter self = Waiter.reused(value);
        queue.add(self);
        return self;
    }

    /** Never blocks. It needs room on the stack, and may be called on a scheduler thread. */
    public Status offer(Object value) {
        if (capacity > 0 && sendPlainly(value)) return Status.DONE;
        while (true) {
            Holder held = lock();
            Object result = sendLocked(value);
            boolean roomOwed = result == Status.WOULD_BLOCK && owesReceivers();
            unlock(held);
            if (!roomOwed) return finishSend(result);
            serveReceiver(false);
        }
    }

    /** Never blocks. Returns a value, {@link Status#WOULD_BLOCK} or {@link Status#CLOSED}. */
    public Object poll() {
        Object result = capacity > 0 ? receivePlainly() : null;
        if (result != null) return result;
        Holder held = lock();
        result = receiveLocked();
        unlock(held);
        return finishReceive(result);
    }

    /** Returns false if it was closed already. It needs room on the stack, and may be called on a scheduler thread. */
    public boolean close(@Nullable Throwable reason) {
        Holder held = lock();
        boolean first = !closed;
        if (first) {
            cause = reason;
            closed = true;
        }
        unlock(held);
        // Nobody joins a queue or is taken from the senders' from now on, so the waiters can go one at a time.
        while (first) {
            held = lock();
            Waiter waiter = receivers().claimFirst();
            Object owed = waiter != null ? take() : null;
            if (owed != null && waiter != null) waiter.value = owed;
            if (waiter == null) waiter = senders().claimFirst();
            unlock(held);
            if (waiter == null) break;
            waiter.wake(owed != null ? SERVED : SHUT);
        }
        return first;
    }

    public boolean isClosed() {
        return closed;
    }

    public @Nullable Throwable closeCause() {
        return closed ? cause : null;
    }

    public int capacity() {
        return capacity;
    }

    public int size() {
        if (capacity == 0) return 0;
        Holder held = lock();
        int size = inlet.index - outlet.index;
        if (size < 0 || (size == 0 && slots[outlet.index] != null)) size += slots.length;
        unlock(held);
        return size;
    }

    static void begin() throws InterruptedException {
        SafePoint.enter();
        if (Thread.interrupted()) throw new InterruptedException();
    }

    private boolean sendPlainly(Object value) {
        End end = inlet;
        Holder held = lock(end);
        boolean sent = !closed && (end.isEmpty() || end.relaying) && put(value);
        unlock(end, held);
        return sent;
    }

    private @Nullable Object receivePlainly() {
        End end = outlet;
        Holder held = lock(end);
        Object value = end.isEmpty() ? take() : null;
        unlock(end, held);
        return value;
    }

    /** Under both locks. Returns a status, or the receiver that has got the value; either goes to finishSend. */
    Object sendLocked(Object value) {
        if (closed) return Status.CLOSED;
        Waiter receiver = inlet.relaying ? null : receivers().claimFirst();
        if (receiver == null) return capacity > 0 ? buffer(value) : Status.WOULD_BLOCK;
        give(receiver, value);
        return receiver;
    }

    /** Under both locks. Returns a status, a value, or a sender that holds the value; each goes to finishReceive. */
    Object receiveLocked() {
        Object value = take();
        Waiter sender = closed ? null : senders().claimFirst();
        if (sender == null) return value != null ? value : closed ? Status.CLOSED : Status.WOULD_BLOCK;
        if (value != null) {
            put(valueOf(sender));
            sender.value = value;
        }
        return sender;
    }

    static Status finishSend(Object result) {
        if (result instanceof Status status) return status;
        ((Waiter) result).wake(SERVED);
        return Status.DONE;
    }

    static Object finishReceive(Object result) {
        if (!(result instanceof Waiter sender)) return result;
        Object value = valueOf(sender);
        sender.wake(SERVED);
        return value;
    }

    /** Takes what a woken receiver was given, null if the channel closed, and does its part in the relay. */
    @Nullable
    Object collect(Waiter self) {
        boolean relays = self.marked;
        Object value = self.finish();
        if (relays) serveReceiver(true);
        return value;
    }

    /** Under both locks. Whether a full buffer holds values that parked receivers would have taken but for the relay. */
    boolean owesReceivers() {
        return inlet.relaying && !receivers().isEmpty() && !isBufferEmpty();
    }

    /** Passes the oldest value to the first parked receiver, and its slot to the first parked sender. */
    void serveReceiver(boolean endingRelay) {
        Holder held = lock();
        if (endingRelay) inlet.relaying = false;
        Waiter receiver = isBufferEmpty() ? null : receivers().claimFirst();
        Object taken = receiver == null ? null : receiveLocked();
        Waiter sender = taken instanceof Waiter waiter ? waiter : null;
        if (receiver != null) give(receiver, sender != null ? sender.value : taken);
        unlock(held);
        if (sender != null) sender.wake(SERVED);
        if (receiver != null) receiver.wake(SERVED);
    }

    /** Unlocked and racy: whether a receive is worth trying. */
    boolean mayReceive() {
        @Nullable Object[] buffer = slots;
        int index = outlet.index;
        return (index < buffer.length ? buffer[index] != null : !senders().isEmpty()) || closed;
    }

    /** Unlocked and racy: whether a send is worth trying. */
    boolean maySend() {
        @Nullable Object[] buffer = slots;
        int index = inlet.index;
        if (index >= buffer.length) return !receivers().isEmpty() || closed;
        return buffer[index] == null || buffer.length < capacity || closed;
    }

    WaitQueue senders() {
        return outlet;
    }

    WaitQueue receivers() {
        return inlet;
    }

    /** Takes a waiter out of one of this channel's queues. Returns false if a waker has done so. */
    boolean withdraw(Waiter waiter, WaitQueue queue) {
        Holder held = lock();
        boolean removed = queue.remove(waiter);
        unlock(held);
        return removed;
    }

    /** After an interrupt: throws if the waiter is still queued, and otherwise returns the outcome that is coming. */
    private int giveUp(Waiter self, WaitQueue queue, WaitReason reason) throws InterruptedException {
        if (!withdraw(self, queue)) return self.awaitUninterruptibly(reason);
        self.finish();
        Thread.interrupted();
        throw new InterruptedException();
    }

    private void give(Waiter receiver, @Nullable Object value) {
        receiver.value = value;
        if (capacity == 0 || inlet.relaying || receivers().isEmpty()) return;
        inlet.relaying = true;
        receiver.marked = true;
    }

    private Status buffer(Object value) {
        return put(value) || (grow() && put(value)) ? Status.DONE : Status.WOULD_BLOCK;
    }

    private boolean put(Object value) {
        @Nullable Object[] buffer = slots;
        int index = inlet.index;
        if (buffer[index] != null) return false;
        VarHandle.acquireFence();
        VarHandle.releaseFence();
        buffer[index] = value;
        inlet.index = index + 1 == buffer.length ? 0 : index + 1;
        return true;
    }

    private @Nullable Object take() {
        @Nullable Object[] buffer = slots;
        int index = outlet.index;
        Object value = index < buffer.length ? buffer[index] : null;
        if (value == null) return null;
        VarHandle.acquireFence();
        VarHandle.releaseFence();
        buffer[index] = null;
        outlet.index = index + 1 == buffer.length ? 0 : index + 1;
        return value;
    }

    private boolean isBufferEmpty() {
        return capacity == 0 || slots[outlet.index] == null;
    }

    /** Under both locks, with a full buffer. Without the memory to grow, the channel counts as full. */
    private boolean grow() {
        int length = slots.length;
        if (length >= Math.min(capacity, LONGEST) || !senders().isEmpty()) return false;
        @Nullable Object[] larger;
        try {
            larger = new Object[(int) Math.min(2L * length, Math.min(capacity, LONGEST))];
        } catch (OutOfMemoryError e) {
            return false;
        }
        int oldest = outlet.index;
        System.arraycopy(slots, oldest, larger, 0, length - oldest);
        System.arraycopy(slots, 0, larger, length - oldest, oldest);
        slots = larger;
        outlet.index = 0;
        inlet.index = length;
        return true;
    }

    private static Object valueOf(Waiter sender) {
        Object value = sender.value;
        if (value == null) throw new AssertionError();
        return value;
    }
}
