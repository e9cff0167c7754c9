package io.runnext;

import org.jspecify.annotations.Nullable;

/**
 * The sending end of a {@link Channel}.
 *
 * @param <T> what it carries
 */
public sealed interface SendChannel<T> permits Channel, SendOnly {
    /** How an {@link #offer} went. */
    enum Offer {
        /** The value is in the buffer or with a receiver. */
        SENT,
        /** There was neither room nor a waiting receiver. */
        FULL,
        /** The channel is closed. */
        CLOSED
    }

    /**
     * Waits until the value is in the buffer or with a receiver.
     *
     * @throws ChannelClosedException if the channel is closed before that
     */
    void send(T value) throws InterruptedException;

    /** Sends the value if that needs no waiting, and tells what happened. */
    Offer offer(T value);

    /**
     * Sends the value if that needs no waiting, and returns whether it did.
     *
     * @throws ChannelClosedException if the channel is closed
     */
    boolean trySend(T value);

    /**
     * Ends sending. Waiting senders throw; receivers get what is in the buffer, and then find the channel closed.
     *
     * @throws ChannelClosedException if it is closed already
     */
    void close();

    /** Like {@link #close()}, with the cause of each {@link ChannelClosedException} that follows. */
    void close(Throwable cause);

    /** Closes the channel unless it is closed already, and returns whether this call did. */
    boolean tryClose();

    /** A select case that sends the value. It may be null if the case gets disabled by {@link Case#when}. */
    <R extends @Nullable Object, X extends Exception> Case<R, X> onSend(
            @Nullable T value, Action<? extends R, X> handler);

    /** A select case that sends the value, and has no result. */
    default <X extends Exception> Case<@Nullable Void, X> onSendDo(@Nullable T value, VoidAction<X> handler) {
        return this.<@Nullable Void, X>onSend(value, Case.returningNull(handler));
    }

    /** The number of values in the buffer. */
    int size();

    /** The most values that the buffer holds; zero for an unbuffered channel. */
    int capacity();

    /** Whether the channel is closed. */
    boolean isClosed();
}
