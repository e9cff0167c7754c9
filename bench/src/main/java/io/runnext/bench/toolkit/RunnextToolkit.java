package io.runnext.bench.toolkit;

import static io.runnext.Go.select;
import static io.runnext.Go.timeout;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.WaitGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Goroutines, with runnext's channels, wait group and mutex. */
class RunnextToolkit implements Toolkit<Channel<Long>, WaitGroup> {
    @Override
    public void go(Task task) {
        Go.go(task);
    }

    @Override
    public final WaitGroup group(int count) {
        var group = new WaitGroup();
        group.add(count);
        return group;
    }

    @Override
    public final void done(WaitGroup group) {
        group.done();
    }

    @Override
    public final void await(WaitGroup group) throws InterruptedException {
        group.await();
    }

    @Override
    public final Lock lock() {
        return new Mutex();
    }

    @Override
    public final Channel<Long> channel(int capacity) {
        return RunnextPipe.channel(capacity);
    }

    @Override
    public final <T> Pipe<T> pipe(int capacity) {
        return new RunnextPipe<>(RunnextPipe.channel(capacity));
    }

    @Override
    public final void send(Channel<Long> channel, Long value) throws InterruptedException {
        channel.send(value);
    }

    @Override
    public final Long receive(Channel<Long> channel) throws InterruptedException {
        return channel.receive();
    }

    @Override
    public final @Nullable Long receiveOrNull(Channel<Long> channel) throws InterruptedException {
        return channel.receiveOrNull();
    }

    @Override
    public final Long receiveWithin(Channel<Long> channel, Duration limit) throws InterruptedException {
        return select(channel.onReceive(value -> value), timeout(limit, () -> TIMED_OUT));
    }

    @Override
    public final Long receiveAny(List<Channel<Long>> channels) throws InterruptedException {
        return switch (channels.size()) {
            case 2 ->
                select(
                        channels.get(0).onReceive(value -> value),
                        channels.get(1).onReceive(value -> value));
            case 3 ->
                select(
                        channels.get(0).onReceive(value -> value),
                        channels.get(1).onReceive(value -> value),
                        channels.get(2).onReceive(value -> value));
            case 4 ->
                select(
                        channels.get(0).onReceive(value -> value),
                        channels.get(1).onReceive(value -> value),
                        channels.get(2).onReceive(value -> value),
                        channels.get(3).onReceive(value -> value));
            case 6 ->
                select(
                        channels.get(0).onReceive(value -> value),
                        channels.get(1).onReceive(value -> value),
                        channels.get(2).onReceive(value -> value),
                        channels.get(3).onReceive(value -> value),
                        channels.get(4).onReceive(value -> value),
                        channels.get(5).onReceive(value -> value));
            default -> throw new IllegalArgumentException("no select over " + channels.size() + " channels");
        };
    }

    @Override
    public final void close(Channel<Long> channel, int receivers) {
        channel.close();
    }
}
