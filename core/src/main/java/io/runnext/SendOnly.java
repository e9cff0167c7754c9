package io.runnext;

import org.jspecify.annotations.Nullable;

/** A view that cannot be cast back to its channel. */
final class SendOnly<T> implements SendChannel<T> {
    private final Channel<T> channel;

    SendOnly(Channel<T> channel) {
        this.channel = channel;
    }

    @Override
    public void send(T value) throws InterruptedException {
        channel.send(value);
    }

    @Override
    public Offer offer(T value) {
        return channel.offer(value);
    }

    @Override
    public boolean trySend(T value) {
        return channel.trySend(value);
    }

    @Override
    public void close() {
        channel.close();
    }

    @Override
    public void close(Throwable cause) {
        channel.close(cause);
    }

    @Override
    public boolean tryClose() {
        return channel.tryClose();
    }

    @Override
    public <R extends @Nullable Object, X extends Exception> Case<R, X> onSend(
            @Nullable T value, Action<? extends R, X> handler) {
        return channel.onSend(value, handler);
    }

    @Override
    public int size() {
        return channel.size();
    }

    @Override
    public int capacity() {
        return channel.capacity();
    }

    @Override
    public boolean isClosed() {
        return channel.isClosed();
    }
}
