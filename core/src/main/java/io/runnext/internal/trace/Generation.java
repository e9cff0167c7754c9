package io.runnext.internal.trace;

import static io.runnext.internal.trace.TraceFormat.MAX_BATCH_BYTES;
import static io.runnext.internal.trace.TraceFormat.NOBODY;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Encodes one generation: its batches, strings and stacks. A batch leaves as soon as it is full. Not thread-safe. */
final class Generation {
    private static final int MAX_EVENT_BYTES = 6 * Bytes.MAX_NUMBER_BYTES;

    private final long number;
    private final long startTime;
    private final Sink sink;
    private final List<Batch> batches = new ArrayList<>();
    private final Batch strings = newBatch(NOBODY);
    private final Batch stacks = newBatch(NOBODY);
    private final Batch samples = newBatch(NOBODY);
    private final Map<String, Integer> stringIds = new HashMap<>();
    private final Map<Stack, Integer> stackIds = new HashMap<>();
    private final Map<StackTraceElement, Integer> programCounters = new HashMap<>();
    private final Bytes outgoing = new Bytes();
    private long bytesWritten;

    Generation(long number, long startTime, Instant wallClock, Sink sink) throws IOException {
        this.number = number;
        this.startTime = startTime;
        this.sink = sink;
        Batch sync = newBatch(NOBODY);
        sync.entry(TraceFormat.SYNC, TraceFormat.FREQUENCY, 0)
                .number(TraceFormat.TICKS_PER_SECOND)
                .number(TraceFormat.CLOCK_SNAPSHOT)
                .number(0)
                .number(startTime)
                .number(wallClock.getEpochSecond())
                .number(wallClock.getNano());
        sync.flush();
    }

    long number() {
        return number;
    }

    long startTime() {
        return startTime;
    }

    long bytesWritten() {
        return bytesWritten;
    }

    /** A place for the events of one machine. Each machine may have only one. */
    Batch newBatch(long machine) {
        Batch batch = new Batch(machine);
        batches.add(batch);
        return batch;
    }

    int idOf(String text) throws IOException {
        Integer known = stringIds.get(text);
        if (known != null) return known;
        int id = stringIds.size() + 1;
        stringIds.put(text, id);
        // The encoder stops before a character that does not fit, so a long text is cut at a boundary.
        ByteBuffer encoded = ByteBuffer.allocate(TraceFormat.MAX_STRING_BYTES);
        UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE).encode(CharBuffer.wrap(text), encoded, true);
        strings.entry(TraceFormat.STRINGS, TraceFormat.STRING, encoded.position())
                .number(id)
                .number(encoded.position())
                .append(encoded.array(), encoded.position());
        return id;
    }

    int idOf(Stack stack) throws IOException {
        if (stack.isEmpty()) return 0;
        Integer known = stackIds.get(stack);
        return known != null ? known : add(stack);
    }

    private int add(Stack stack) throws IOException {
        int id = stackIds.size() + 1;
        stackIds.put(stack, id);
        Bytes frames = new Bytes();
        for (StackTraceElement frame : stack.frames()) {
            // Go tells frames apart by their program counter alone.
            frames.number(programCounters.computeIfAbsent(frame, _ -> programCounters.size() + 1))
                    .number(idOf(frame.getClassName() + "." + frame.getMethodName()))
                    .number(idOf(Objects.requireNonNullElse(frame.getFileName(), "?")))
                    .number(Math.max(0, frame.getLineNumber()));
        }
        stacks.entry(TraceFormat.STACKS, TraceFormat.STACK, frames.size())
                .number(id)
                .number(stack.frames().size())
                .append(frames);
        return id;
    }

    /** Records what a goroutine was seen executing. */
    void sample(long time, long machine, long processor, long goroutine, Stack stack) throws IOException {
        int stackId = idOf(stack);
        samples.entry(TraceFormat.SAMPLES, TraceFormat.SAMPLE, 0)
                .number(time)
                .number(machine)
                .number(processor)
                .number(goroutine)
                .number(stackId);
    }

    void end() throws IOException {
        for (Batch batch : batches) {
            batch.flush();
        }
        sink.write(new byte[] {TraceFormat.END_OF_GENERATION}, 1);
        sink.endGeneration();
    }

    /** The events of one machine, or the entries of one table, that have not left yet. */
    final class Batch {
        private final long machine;
        private final Bytes bytes = new Bytes();
        private long baseTime = startTime;
        private long lastTime = startTime;

        private Batch(long machine) {
            this.machine = machine;
        }

        /** Begins an event. The caller appends its arguments. */
        Bytes event(EventType type, long time) throws IOException {
            if (bytes.size() > MAX_BATCH_BYTES - MAX_EVENT_BYTES) flush();
            long delta = time - lastTime;
            lastTime = time;
            return bytes.number(type.code()).number(delta);
        }

        private Bytes entry(int table, int type, int payloadBytes) throws IOException {
            if (bytes.size() + payloadBytes > MAX_BATCH_BYTES - MAX_EVENT_BYTES) flush();
            if (bytes.size() == 0) bytes.number(table);
            return bytes.number(type);
        }

        private void flush() throws IOException {
            if (bytes.size() == 0) return;
            outgoing.clear();
            outgoing.number(TraceFormat.BATCH)
                    .number(number)
                    .number(machine)
                    .number(baseTime)
                    .number(bytes.size())
                    .append(bytes);
            sink.write(outgoing.array(), outgoing.size());
            bytesWritten += outgoing.size();
            bytes.clear();
            baseTime = lastTime;
        }
    }
}
