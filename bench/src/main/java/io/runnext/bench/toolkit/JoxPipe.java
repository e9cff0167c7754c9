package io.runnext.bench.toolkit;

import com.softwaremill.jox.Channel;
import com.softwaremill.jox.ChannelClosed;
import com.softwaremill.jox.Select;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One of Jox's channels. */
record JoxPipe<T>(Channel<T> channel) implements Pipe<T> {
    static <T> Channel<T> channel(int capacity) {
        return capacity == 0 ? Channel.newRendezvousChannel() : Channel.newBufferedChannel(capacity);
    }

    @Override
    public void send(T value) throws InterruptedException {
        channel.send(value);
    }

    @Override
    @SuppressWarnings("unchecked") // Jox returns either a value or the closure
    public @Nullable T receive() throws InterruptedException {
        Object value = channel.receiveOrClosed();
        return value instanceof ChannelClosed ? null : (T) value;
    }

    @Override
    public @Nullable T receiveWithin(Duration timeout) throws InterruptedException {
        try {
            return Select.selectWithin(timeout, channel.receiveClause());
        } catch (TimeoutException fired) {
            return null;
        }
    }

    @Override
    public void close(int receivers) {
        channel.done();
    }
}
