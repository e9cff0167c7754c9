package io.runnext;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.scheduler.SafePoint;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries values between threads, in order. Waiting senders are served oldest first, and so are waiting receivers.
 *
 * <p>A send or close happens before the receive that observes it. With capacity C, receive number k happens before
 * send number k + C returns.
 *
 * @param <T> what it carries; never null
 */
public final class Channel<T> extends ReceiveChannel<T> implements SendChannel<T> {
    private Channel(Conduit conduit) {
        super(conduit);
    }

    /** A channel on which each send waits for a receive. */
    public static <T> Channel<T> unbuffered() {
        return buffered(0);
    }

    /** A channel that holds up to {@code capacity} values. A large buffer takes memory only as it fills. */
    public static <T> Channel<T> buffered(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("channel capacity must not be negative: " + capacity);
        Jdk.require();
        return new Channel<>(new Conduit(capacity));
    }

    /** A channel that never has a value and never closes. */
    public static <T> ReceiveChannel<T> never() {
        return Channel.<T>unbuffered().receiveOnly();
    }

    /** A view that can only send and close. */
    public SendChannel<T> sendOnly() {
        return new SendOnly<>(this);
    }

    /** A view that can only receive. */
    public ReceiveChannel<T> receiveOnly() {
        return new ReceiveChannel<>(conduit);
    }

    @Override
    public void send(T value) throws InterruptedException {
        if (!conduit.send(checked(value))) throw ChannelClosedException.of("send on", conduit);
    }

    @Override
    public Offer offer(T value) {
        SafePoint.enter();
        return switch (conduit.offer(checked(value))) {
            case DONE -> Offer.SENT;
            case WOULD_BLOCK -> Offer.FULL;
            case CLOSED -> Offer.CLOSED;
        };
    }

    @Override
    public boolean trySend(T value) {
        Offer offer = offer(value);
        if (offer == Offer.CLOSED) throw ChannelClosedException.of("send on", conduit);
        return offer == Offer.SENT;
    }

    @Override
    public void close() {
        if (!tryClose()) throw ChannelClosedException.of("close of", conduit);
    }

    @Override
    public void close(Throwable cause) {
        Objects.requireNonNull(cause, "cause");
        SafePoint.enter();
        if (!conduit.close(cause)) throw ChannelClosedException.of("close of", conduit);
    }

    @Override
    public boolean tryClose() {
        SafePoint.enter();
        return conduit.close(null);
    }

    @Override
    public <R extends @Nullable Object, X extends Exception> Case<R, X> onSend(
            @Nullable T value, Action<? extends R, X> handler) {
        return Case.sending(conduit, value, handler);
    }

    private static Object checked(Object value) {
        return Objects.requireNonNull(value, "a channel cannot carry null");
    }
}
