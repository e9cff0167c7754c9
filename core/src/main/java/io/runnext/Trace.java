package io.runnext;

import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.trace.FlightBuffer;
import io.runnext.internal.trace.Recording;
import io.runnext.internal.trace.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/**
 * A running execution trace: every start, stop, wait and wake-up on one scheduler, in Go's format. Open the result with
 * {@code runnext report} or {@code go tool trace}.
 *
 * {@snippet :
 * try (Trace trace = Trace.start(Path.of("app.trace"))) {
 *     work();
 * }
 * }
 *
 * <p>A thread of the trace's own does the writing, and the program never waits for it. If the output is too slow, the
 * trace gets marked gaps. If the output fails, the trace stops with one line on standard error. A scheduler has at most
 * one trace or {@link FlightRecorder} at a time, and one that is still running when the JVM exits is finished then.
 */
public final class Trace implements Closeable {
    private static final long DEFAULT_FLIGHT_BYTES = 64 << 20;
    private static final long LEAST_FLIGHT_BYTES = 4L * Recording.GENERATION_BYTES;

    private final Recording recording;

    private Trace(Recording recording) {
        this.recording = recording;
    }

    /** Like {@link #start(Scheduler, Path)}, for the default scheduler. */
    public static Trace start(Path file) throws IOException {
        return start(Scheduler.getDefault(), file);
    }

    /** Like {@link #start(Scheduler, OutputStream)}, for the default scheduler. */
    public static Trace start(OutputStream out) throws IOException {
        return start(Scheduler.getDefault(), out);
    }

    /**
     * Starts to trace into a file, which it creates or replaces.
     *
     * @throws IllegalStateException if the scheduler is closed or is being traced already
     */
    public static Trace start(Scheduler scheduler, Path file) throws IOException {
        Objects.requireNonNull(file, "file");
        return new Trace(Recording.start(scheduler.core, () -> Sink.of(Files.newOutputStream(file))));
    }

    /**
     * Starts to trace into a stream. The trace's thread writes to it until {@link #close} returns, and leaves it open.
     *
     * @throws IllegalStateException if the scheduler is closed or is being traced already
     */
    public static Trace start(Scheduler scheduler, OutputStream out) throws IOException {
        Objects.requireNonNull(out, "out");
        return new Trace(Recording.start(scheduler.core, () -> Sink.leavingOpen(out)));
    }

    /** Like {@link #startFlightRecorder(Scheduler, Duration, long)}, for the default scheduler and with 64 MiB. */
    public static FlightRecorder startFlightRecorder(Duration keep) {
        return startFlightRecorder(Scheduler.getDefault(), keep, DEFAULT_FLIGHT_BYTES);
    }

    /**
     * Starts to trace into memory, keeping at least the given last stretch of time unless that takes more than
     * {@code maxBytes}.
     *
     * @throws IllegalArgumentException unless the time is positive and the limit is 16 MiB or more
     * @throws IllegalStateException if the scheduler is closed or is being traced already
     */
    public static FlightRecorder startFlightRecorder(Scheduler scheduler, Duration keep, long maxBytes) {
        if (!keep.isPositive()) throw new IllegalArgumentException("keep must be positive, not " + keep);
        if (maxBytes < LEAST_FLIGHT_BYTES) {
            throw new IllegalArgumentException("maxBytes must be " + LEAST_FLIGHT_BYTES + " or more, not " + maxBytes);
        }
        var buffer = new FlightBuffer(keep, maxBytes, SchedulerCore::realTime);
        try {
            return new FlightRecorder(Recording.start(scheduler.core, () -> buffer), buffer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Stops the trace, and waits until all of it is written. It may be called again.
     *
     * @throws IOException if the trace had stopped early because its output failed, or if the caller is interrupted
     *     (the trace is then finished in the background)
     */
    @Override
    public void close() throws IOException {
        recording.stop();
    }

    /** A trace that keeps only its last seconds, so that they can be saved once something has gone wrong. */
    public static final class FlightRecorder implements Closeable {
        private final Recording recording;
        private final FlightBuffer buffer;

        private FlightRecorder(Recording recording, FlightBuffer buffer) {
            this.recording = recording;
            this.buffer = buffer;
        }

        /** Like {@link #snapshot(OutputStream)}, into a file that it creates or replaces. */
        public void snapshot(Path file) throws IOException {
            FlightBuffer.Snapshot snapshot = take();
            try (OutputStream out = Files.newOutputStream(file)) {
                snapshot.writeTo(out);
            }
        }

        /**
         * Writes what is kept, up to this call, as a trace. Recording goes on, and the stream stays open.
         *
         * @throws IllegalStateException if the recorder is closed
         */
        public void snapshot(OutputStream out) throws IOException {
            take().writeTo(out);
        }

        private FlightBuffer.Snapshot take() throws IOException {
            recording.flush();
            return buffer.snapshot();
        }

        /** Stops recording, and drops what is kept. It may be called again. */
        @Override
        public void close() throws IOException {
            recording.stop();
        }
    }
}
