package io.runnext.bench.toolkit;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A blocking queue, which ends with markers. */
@SuppressWarnings("unchecked") // but for the marker, the queue holds only what send was given
record JdkPipe<T>(BlockingQueue<Object> queue) implements Pipe<T> {
    private enum Marker {
        END
    }

    static <T> BlockingQueue<T> queue(int capacity) {
        return capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity);
    }

    @Override
    public void send(T value) throws InterruptedException {
        queue.put(value);
    }

    @Override
    public @Nullable T receive() throws InterruptedException {
        Object value = queue.take();
        return value == Marker.END ? null : (T) value;
    }

    @Override
    public @Nullable T receiveWithin(Duration timeout) throws InterruptedException {
        return (T) queue.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void close(int receivers) throws InterruptedException {
        for (int i = 0; i < receivers; i++) {
            queue.put(Marker.END);
        }
    }
}
