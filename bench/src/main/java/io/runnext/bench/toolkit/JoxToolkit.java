package io.runnext.bench.toolkit;

import static com.softwaremill.jox.Select.select;
import static com.softwaremill.jox.Select.selectWithin;

import com.softwaremill.jox.Channel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Stock virtual threads with Jox's channels. */
final class JoxToolkit extends StockToolkit<Channel<Long>> {
    @Override
    public Channel<Long> channel(int capacity) {
        return JoxPipe.channel(capacity);
    }

    @Override
    public <T> Pipe<T> pipe(int capacity) {
        return new JoxPipe<>(JoxPipe.channel(capacity));
    }

    @Override
    public void send(Channel<Long> channel, Long value) throws InterruptedException {
        channel.send(value);
    }

    @Override
    public Long receive(Channel<Long> channel) throws InterruptedException {
        return channel.receive();
    }

    @Override
    public @Nullable Long receiveOrNull(Channel<Long> channel) throws InterruptedException {
        return channel.receiveOrClosed() instanceof Long value ? value : null;
    }

    @Override
    public Long receiveWithin(Channel<Long> channel, Duration timeout) throws InterruptedException {
        try {
            return selectWithin(timeout, channel.receiveClause());
        } catch (TimeoutException fired) {
            return TIMED_OUT;
        }
    }

    @Override
    public Long receiveAny(List<Channel<Long>> channels) throws InterruptedException {
        return switch (channels.size()) {
            case 2 -> select(channels.get(0).receiveClause(), channels.get(1).receiveClause());
            case 3 ->
                select(
                        channels.get(0).receiveClause(),
                        channels.get(1).receiveClause(),
                        channels.get(2).receiveClause());
            case 4 ->
                select(
                        channels.get(0).receiveClause(),
                        channels.get(1).receiveClause(),
                        channels.get(2).receiveClause(),
                        channels.get(3).receiveClause());
            case 6 ->
                select(
                        channels.get(0).receiveClause(),
                        channels.get(1).receiveClause(),
                        channels.get(2).receiveClause(),
                        channels.get(3).receiveClause(),
                        channels.get(4).receiveClause(),
                        channels.get(5).receiveClause());
            default -> throw new IllegalArgumentException("no select over " + channels.size() + " channels");
        };
    }

    @Override
    public void close(Channel<Long> channel, int receivers) {
        channel.done();
    }
}
