package io.runnext;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.channel.Conduit.Status;
import io.runnext.internal.scheduler.SafePoint;
import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a {@link Channel}.
 *
 * @param <T> what it carries
 */
@SuppressWarnings("unchecked") // a conduit holds only what its typed channel was given
public sealed class ReceiveChannel<T> implements Iterable<T> permits Channel, Alarm, Ticker {
    final Conduit conduit;

    ReceiveChannel(Conduit conduit) {
        this.conduit = conduit;
        conduit.wrapper = this;
    }

    /**
     * Waits for the next value.
     *
     * @throws ChannelClosedException if the channel is closed and drained
     */
    public final T receive() throws InterruptedException {
        Object value = conduit.receive();
        if (value == null) throw ChannelClosedException.of("receive from", conduit);
        return (T) value;
    }

    /** Waits for the next value. Returns null if the channel is closed and drained, whatever the cause. */
    public final @Nullable T receiveOrNull() throws InterruptedException {
        return (T) conduit.receive();
    }

    /** The next value if there is one now, and otherwise null, whether or not the channel is closed. */
    public final @Nullable T tryReceive() {
        SafePoint.enter();
        Object result = conduit.poll();
        return result instanceof Status ? null : (T) result;
    }

    /** Moves at most {@code most} values that are there now to the collection, and returns their number. */
    public final int drainTo(Collection<? super T> target, int most) {
        Objects.requireNonNull(target, "target");
        if (most < 0) throw new IllegalArgumentException("drainTo needs a limit of 0 or more, not " + most);
        int moved = 0;
        for (T value; moved < most && (value = tryReceive()) != null; moved++) target.add(value);
        return moved;
    }

    /** Moves values to the collection until none is there, and returns their number. */
    public final int drainTo(Collection<? super T> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    /** A select case that receives a value. */
    public final <R extends @Nullable Object, X extends Exception> Case<R, X> onReceive(
            Handler<? super T, ? extends R, X> handler) {
        return Case.receiving(conduit, handler);
    }

    /** A select case that receives a value, or finds the channel closed and drained. */
    public final <R extends @Nullable Object, X extends Exception> Case<R, X> onReceive(
            Handler<? super T, ? extends R, X> handler, Action<? extends R, X> closedHandler) {
        return this.<R, X>onReceive(handler).orClosed(closedHandler);
    }

    /** A select case that receives a value, and has no result. */
    public final <X extends Exception> Case<@Nullable Void, X> onReceiveDo(VoidHandler<? super T, X> handler) {
        return this.<@Nullable Void, X>onReceive(Case.<T, X>returningNull(handler));
    }

    /** A select case that receives a value, or finds the channel closed and drained, and has no result. */
    public final <X extends Exception> Case<@Nullable Void, X> onReceiveDo(
            VoidHandler<? super T, X> handler, VoidAction<X> closedHandler) {
        return onReceiveDo(handler).orClosedDo(closedHandler);
    }

    /**
     * Receives until the channel is closed and drained. So that a loop never mistakes a failure for the end, the
     * iterator throws {@link UncheckedInterruptedException} on an interrupt, and {@link ChannelClosedException} after
     * the last value of a channel that was closed with a cause.
     */
    @Override
    public final Iterator<T> iterator() {
        return new Iterator<>() {
            private @Nullable T next;

            @Override
            public boolean hasNext() {
                if (next == null) next = receiveUnchecked();
                return next != null;
            }

            @Override
            public T next() {
                T value = next != null ? next : receiveUnchecked();
                if (value == null) throw new NoSuchElementException("the channel is closed and drained");
                next = null;
                return value;
            }
        };
    }

    /** Like {@link #iterator}, and it never splits: splitting would hold values back until a batch had arrived. */
    @Override
    public final Spliterator<T> spliterator() {
        return new Spliterators.AbstractSpliterator<T>(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                T value = receiveUnchecked();
                if (value != null) action.accept(value);
                return value != null;
            }

            @Override
            public @Nullable Spliterator<T> trySplit() {
                return null;
            }
        };
    }

    /** A lazy stream that receives each value as it needs it. It ends, or throws, as {@link #iterator} does. */
    public final Stream<T> stream() {
        return StreamSupport.stream(spliterator(), false);
    }

    /** The number of values in the buffer. */
    public final int size() {
        SafePoint.enter();
        return conduit.size();
    }

    /** The most values that the buffer holds; zero for an unbuffered channel. */
    public final int capacity() {
        return conduit.capacity();
    }

    /** Whether the channel is closed. It may still hold values. */
    public final boolean isClosed() {
        return conduit.isClosed();
    }

    private @Nullable T receiveUnchecked() {
        try {
            T value = receiveOrNull();
            if (value == null && conduit.closeCause() != null) throw ChannelClosedException.of("receive from", conduit);
            return value;
        } catch (InterruptedException e) {
            throw UncheckedInterruptedException.keepingFlag(e);
        }
    }
}
