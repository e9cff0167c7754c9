package io.runnext.bench.toolkit;

import io.runnext.Channel;
import io.runnext.Go;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One of runnext's channels. */
record RunnextPipe<T>(Channel<T> channel) implements Pipe<T> {
    static <T> Channel<T> channel(int capacity) {
        return capacity == 0 ? Channel.unbuffered() : Channel.buffered(capacity);
    }

    @Override
    public void send(T value) throws InterruptedException {
        channel.send(value);
    }

    @Override
    public @Nullable T receive() throws InterruptedException {
        return channel.receiveOrNull();
    }

    @Override
    public @Nullable T receiveWithin(Duration timeout) throws InterruptedException {
        return Go.<@Nullable T, RuntimeException>select(
                channel.onReceive(value -> value), Go.<@Nullable T, RuntimeException>timeout(timeout, () -> null));
    }

    @Override
    public void close(int receivers) {
        channel.close();
    }
}
