package io.runnext.bench.toolkit;

import io.runnext.bench.plan.Side;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The concurrency primitives of one Java side, so that each workload is written once.
 *
 * <p>The seam is free: a JVM uses one implementation, so the compiler inlines its methods, and workloads hold the
 * side's own objects with no wrapper around them.
 *
 * @param <C> the side's channel of {@code Long}
 * @param <G> the side's wait group
 */
public interface Toolkit<C, G> {
    /** No workload sends this value. */
    long TIMED_OUT = -1;

    /** The toolkit of a Java side. */
    static Toolkit<?, ?> of(Side side, int procs) {
        return switch (side) {
            case JDK -> new JdkToolkit();
            case JOX -> new JoxToolkit();
            case LIBRARY, AGENT -> new RunnextToolkit();
            case PLATFORM -> new ThreadToolkit(Thread.ofPlatform().daemon().factory());
            case GLOBAL -> new ThreadToolkit(new GlobalQueueScheduler(procs).threadFactory());
            case GO -> throw new IllegalArgumentException("the Go side is the program in bench/go");
        };
    }

    /** Starts a goroutine, or what the side has for one. */
    void go(Task task);

    /** A group that waits for so many calls of {@link #done}. */
    G group(int count);

    /** Counts a group down. */
    void done(G group);

    /** Waits for a group. */
    void await(G group) throws InterruptedException;

    /** A new lock. */
    Lock lock();

    /** A new channel; unbuffered at capacity zero. */
    C channel(int capacity);

    /** A new channel of any type; unbuffered at capacity zero. */
    <T> Pipe<T> pipe(int capacity);

    /** Sends. */
    void send(C channel, Long value) throws InterruptedException;

    /** Receives from a channel that is open. */
    Long receive(C channel) throws InterruptedException;

    /** Receives, or returns null once the channel is closed and drained. */
    @Nullable
    Long receiveOrNull(C channel) throws InterruptedException;

    /** Receives under a time-out, or returns {@link #TIMED_OUT} when that fires. */
    Long receiveWithin(C channel, Duration timeout) throws InterruptedException;

    /** Selects over 2, 3, 4 or 6 channels, with the cases written out as a program would have them. */
    Long receiveAny(List<C> channels) throws InterruptedException;

    /** Closes a channel. A side that cannot close sends one end marker for each receiver. */
    void close(C channel, int receivers) throws InterruptedException;
}
