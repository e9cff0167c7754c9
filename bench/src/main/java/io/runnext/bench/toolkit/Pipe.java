package io.runnext.bench.toolkit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A side's channel of any type, for the programs that pass objects. Every Java side has the same one wrapper.
 *
 * @param <T> what it carries
 */
public interface Pipe<T> {
    /** Sends. */
    void send(T value) throws InterruptedException;

    /** Receives, or returns null once the pipe is closed and drained. */
    @Nullable
    T receive() throws InterruptedException;

    /** Receives from a pipe that is open, or returns null when the time is up. */
    @Nullable
    T receiveWithin(Duration timeout) throws InterruptedException;

    /** Closes the pipe. A side that cannot close sends one end marker for each receiver. */
    void close(int receivers) throws InterruptedException;
}
