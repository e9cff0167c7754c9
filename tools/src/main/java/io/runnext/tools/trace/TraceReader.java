package io.runnext.tools.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.runnext.internal.trace.TraceFormat;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Reads a trace that runnext wrote, holding one generation in memory at a time. */
public final class TraceReader {
    /** Hears a trace in the order of time. In a damaged file the events need not make sense together. */
    public interface Listener {
        void event(Event event);

        /** A goroutine on a machine was seen executing this. */
        void sample(long goroutine, List<Frame> stack);
    }

    /** What was read: how many generations, when the first began, and why the rest of the file was left out. */
    public record Outcome(int generations, long epochSecond, Optional<String> problem) {}

    private final DataInputStream in;
    private long lastNumber;

    private TraceReader(InputStream in) {
        this.in = new DataInputStream(new BufferedInputStream(in));
    }

    /**
     * Reads up to the last whole generation.
     *
     * @throws TraceFormatException if there is none
     */
    public static Outcome read(InputStream in, Listener listener) throws IOException {
        return new TraceReader(in).readAll(listener);
    }

    private Outcome readAll(Listener listener) throws IOException {
        readHeader();
        int generations = 0;
        long epochSecond = 0;
        String problem;
        try {
            do {
                Generation generation = readGeneration();
                if (generations++ == 0) epochSecond = generation.epochSecond();
                generation.replay(listener);
            } while (hasMore());
            return new Outcome(generations, epochSecond, Optional.empty());
        } catch (EOFException end) {
            problem = "is truncated";
        } catch (TraceFormatException damage) {
            problem = "holds " + damage.getMessage();
        }
        if (generations == 0) throw new TraceFormatException("no part of the trace can be read: it " + problem);
        return new Outcome(generations, epochSecond, Optional.of(problem));
    }

    private void readHeader() throws IOException {
        String header = new String(in.readNBytes(TraceFormat.HEADER.length()), ISO_8859_1);
        if (header.equals(TraceFormat.HEADER)) return;
        if (header.isEmpty()) throw new TraceFormatException("the file is empty");
        throw new TraceFormatException("not a runnext trace: it does not begin with \"go 1.26 trace\"");
    }

    private boolean hasMore() throws IOException {
        in.mark(1);
        boolean more = in.read() >= 0;
        in.reset();
        return more;
    }

    private Generation readGeneration() throws IOException {
        Generation generation = new Generation();
        long expected = lastNumber + 1;
        for (int code = in.readUnsignedByte(); code != TraceFormat.END_OF_GENERATION; code = in.readUnsignedByte()) {
            if (code != TraceFormat.BATCH) throw new TraceFormatException("stray bytes between batches");
            long number = readNumber();
            if (lastNumber == 0) expected = number; // a flight recording begins anywhere
            if (number != expected) throw new TraceFormatException("generations out of order");
            lastNumber = number;
            long machine = readNumber();
            long baseTime = readNumber();
            byte[] bytes = new byte[Numbers.atMost(TraceFormat.MAX_BATCH_BYTES, readNumber(), "a batch")];
            in.readFully(bytes);
            generation.add(machine, baseTime, bytes);
        }
        generation.check();
        return generation;
    }

    private long readNumber() throws IOException {
        return Numbers.next(in::readUnsignedByte);
    }
}
