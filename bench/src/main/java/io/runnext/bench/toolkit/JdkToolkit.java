package io.runnext.bench.toolkit;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stock virtual threads with the queues of {@code java.util.concurrent}. */
final class JdkToolkit extends StockToolkit<BlockingQueue<Long>> {
    /** No workload sends this value. */
    private static final long END = Long.MIN_VALUE;

    @Override
    public BlockingQueue<Long> channel(int capacity) {
        return JdkPipe.queue(capacity);
    }

    @Override
    public <T> Pipe<T> pipe(int capacity) {
        return new JdkPipe<>(JdkPipe.queue(capacity));
    }

    @Override
    public void send(BlockingQueue<Long> channel, Long value) throws InterruptedException {
        channel.put(value);
    }

    @Override
    public Long receive(BlockingQueue<Long> channel) throws InterruptedException {
        return channel.take();
    }

    @Override
    public @Nullable Long receiveOrNull(BlockingQueue<Long> channel) throws InterruptedException {
        Long value = channel.take();
        return value == END ? null : value;
    }

    @Override
    public Long receiveWithin(BlockingQueue<Long> channel, Duration timeout) throws InterruptedException {
        Long value = channel.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        return value != null ? value : Long.valueOf(TIMED_OUT);
    }

    @Override
    public Long receiveAny(List<BlockingQueue<Long>> channels) {
        throw new UnsupportedOperationException("java.util.concurrent has no select");
    }

    @Override
    public void close(BlockingQueue<Long> channel, int receivers) throws InterruptedException {
        for (int i = 0; i < receivers; i++) {
            channel.put(END);
        }
    }
}
