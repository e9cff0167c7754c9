package io.runnext.internal.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps the latest generations in memory: enough to cover a time, unless that takes too many bytes. The newest whole
 * generation is always kept.
 *
 * <p><b>Ownership.</b> The trace's thread writes. It publishes an immutable list through {@code kept}, which any thread
 * may read.
 */
public final class FlightBuffer implements Sink {
    private record Whole(List<byte[]> parts, long bytes, long endTime) {}

    private final long keepNanos;
    private final long maxBytes;
    private final LongSupplier clock;
    private final List<byte[]> parts = new ArrayList<>();
    private volatile List<Whole> kept = List.of();

    /** The clock counts nanoseconds. */
    public FlightBuffer(Duration keep, long maxBytes, LongSupplier clock) {
        this.keepNanos = TimeUnit.NANOSECONDS.convert(keep);
        this.maxBytes = maxBytes;
        this.clock = clock;
    }

    @Override
    public void write(byte[] bytes, int length) {
        parts.add(Arrays.copyOf(bytes, length));
    }

    @Override
    public void endGeneration() {
        long now = clock.getAsLong();
        List<Whole> all = new ArrayList<>(kept);
        all.add(new Whole(
                List.copyOf(parts),
                parts.stream().mapToLong(part -> part.length).sum(),
                now));
        parts.clear();
        long bytes = all.stream().mapToLong(Whole::bytes).sum();
        while (all.size() > 1 && (bytes > maxBytes || now - all.getFirst().endTime() >= keepNanos)) {
            bytes -= all.removeFirst().bytes();
        }
        kept = List.copyOf(all);
    }

    @Override
    public void close() {
        parts.clear();
        kept = List.of();
    }

    /** What is kept now. It shares its memory with this buffer. */
    public Snapshot snapshot() {
        List<Whole> generations = kept;
        if (generations.isEmpty()) throw new IllegalStateException("the flight recorder is closed");
        return out -> {
            Sink file = Sink.leavingOpen(out);
            for (Whole generation : generations) {
                for (byte[] part : generation.parts()) {
                    file.write(part, part.length);
                }
                file.endGeneration();
            }
        };
    }

    /** The generations that were kept at one time. */
    public interface Snapshot {
        /** Writes them as a trace file's contents, and leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }
}
