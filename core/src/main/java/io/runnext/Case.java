package io.runnext;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.channel.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One case of a {@link Go#select}. Cases are immutable, so one can serve many selects, on any thread.
 *
 * @param <R> what its handler returns
 * @param <X> the checked exception that its handler may throw
 */
public final class Case<R extends @Nullable Object, X extends Exception> extends Operation {
    /** A {@link Handler} for a receive, and otherwise an {@link Action}. */
    private final Object handler;

    private final @Nullable Action<? extends R, ? extends X> whenClosed;

    private Case(
            byte kind,
            @Nullable Conduit conduit,
            @Nullable Object operand,
            Object handler,
            @Nullable Action<? extends R, ? extends X> whenClosed) {
        super(kind, conduit, operand);
        this.handler = Objects.requireNonNull(handler, "handler");
        this.whenClosed = whenClosed;
    }

    static <R extends @Nullable Object, X extends Exception> Case<R, X> receiving(
            Conduit conduit, Handler<?, ? extends R, ? extends X> handler) {
        return new Case<>(RECEIVE, conduit, null, handler, null);
    }

    static <R extends @Nullable Object, X extends Exception> Case<R, X> sending(
            Conduit conduit, @Nullable Object value, Action<? extends R, ? extends X> handler) {
        return new Case<>(SEND, conduit, value, handler, null);
    }

    /** A case for a signal: a channel that carries nothing, and is closed when something has happened. */
    static <R extends @Nullable Object, X extends Exception> Case<R, X> closing(
            Conduit signal, Action<? extends R, ? extends X> handler) {
        return new Case<>(RECEIVE, signal, null, handler, handler);
    }

    /** {@code time} is a duration or an instant. */
    static <R extends @Nullable Object, X extends Exception> Case<R, X> timed(
            Object time, Action<? extends R, ? extends X> handler) {
        return new Case<>(TIMED, null, time, handler, null);
    }

    static <R extends @Nullable Object, X extends Exception> Case<R, X> fallback(
            Action<? extends R, ? extends X> handler) {
        return new Case<>(OTHERWISE, null, null, handler, null);
    }

    static <X extends Exception> Action<@Nullable Void, X> returningNull(VoidAction<X> action) {
        Objects.requireNonNull(action, "handler");
        return () -> {
            action.run();
            return null;
        };
    }

    static <T extends @Nullable Object, X extends Exception> Handler<T, @Nullable Void, X> returningNull(
            VoidHandler<? super T, X> handler) {
        Objects.requireNonNull(handler, "handler");
        return value -> {
            handler.accept(value);
            return null;
        };
    }

    /**
     * This case, with a handler for a channel that is closed (and drained, for a receive). Without one, the select
     * throws {@link ChannelClosedException}.
     *
     * @throws IllegalStateException if this case has no channel
     */
    public Case<R, X> orClosed(Action<? extends R, ? extends X> closedHandler) {
        if (conduit == null || (kind == RECEIVE && handler == whenClosed)) {
            throw new IllegalStateException("orClosed needs a send or receive case");
        }
        return new Case<>(kind, conduit, operand, handler, Objects.requireNonNull(closedHandler, "closedHandler"));
    }

    /** Like {@link #orClosed}, for a handler without a result. The select then returns null. */
    @SuppressWarnings("unchecked") // its only value is null
    public Case<R, X> orClosedDo(VoidAction<? extends X> closedHandler) {
        return orClosed((Action<? extends R, ? extends X>) returningNull(closedHandler));
    }

    /** This case if the condition holds, and otherwise one that select ignores, like a nil channel in Go. */
    public Case<R, X> when(boolean condition) {
        return condition ? this : new Case<>(DISABLED, conduit, operand, handler, whenClosed);
    }

    /** For select's own use. */
    @Override
    protected long nanosLeft() {
        Duration left = operand instanceof Instant instant
                ? Duration.between(Go.clock().instant(), instant)
                : (Duration) Objects.requireNonNull(operand);
        return TimeUnit.NANOSECONDS.convert(left);
    }

    /** For select's own use. */
    @Override
    @SuppressWarnings("unchecked") // the kind tells the handler's type
    protected @Nullable Object complete(@Nullable Object received, boolean closed) throws Exception {
        if (received != null) return ((Handler<Object, ?, ?>) handler).apply(received);
        if (!closed) return ((Action<?, ?>) handler).call();
        if (whenClosed != null) return whenClosed.call();
        throw ChannelClosedException.of(kind == SEND ? "send on" : "receive from", Objects.requireNonNull(conduit));
    }
}
