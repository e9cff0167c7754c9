package io.runnext.tools.trace;

import io.runnext.internal.trace.TraceFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** One generation in memory. It is checked as a whole before a listener hears any of it. */
final class Generation {
    private record Sample(long time, long goroutine, long stack) {}

    private final Tables tables = new Tables();
    private final List<Numbers> stackBatches = new ArrayList<>();
    private final Map<Long, List<Event.Batch>> batchesByMachine = new HashMap<>();
    private final Queue<Sample> samples = new ArrayDeque<>();
    private long frequency;
    private long epochSecond;

    void add(long machine, long baseTime, byte[] bytes) throws TraceFormatException {
        Numbers batch = new Numbers(bytes);
        switch (batch.nextByte()) {
            case TraceFormat.STRINGS -> tables.addStrings(batch);
            case TraceFormat.STACKS -> stackBatches.add(batch);
            case TraceFormat.SAMPLES -> addSamples(batch);
            case TraceFormat.SYNC -> addClocks(batch);
            default ->
                batchesByMachine
                        .computeIfAbsent(machine, _ -> new ArrayList<>())
                        .add(new Event.Batch(baseTime, bytes));
        }
    }

    private void addSamples(Numbers batch) throws TraceFormatException {
        while (batch.hasMore()) {
            batch.expect(TraceFormat.SAMPLE);
            long time = Event.checkedTime(batch.next());
            batch.next(); // the machine
            batch.next(); // the processor
            samples.add(new Sample(time, batch.next(), batch.next()));
        }
    }

    private void addClocks(Numbers batch) throws TraceFormatException {
        batch.expect(TraceFormat.FREQUENCY);
        frequency = batch.next();
        batch.expect(TraceFormat.CLOCK_SNAPSHOT);
        batch.next(); // the time delta
        batch.next(); // the monotonic clock
        epochSecond = batch.next();
    }

    /** Call once, after the last batch. */
    void check() throws TraceFormatException {
        if (frequency != TraceFormat.TICKS_PER_SECOND || !batchesByMachine.containsKey(TraceFormat.CLERK_MACHINE)) {
            throw new TraceFormatException("events that runnext did not record (for Go's own, use go tool trace)");
        }
        for (Numbers batch : stackBatches) {
            tables.addStacks(batch);
        }
        for (Event cursor : cursors()) {
            while (cursor.advance()) {
                // Decoding is the check.
            }
        }
    }

    /** The wall clock as the generation began. */
    long epochSecond() {
        return epochSecond;
    }

    /** Merges the machines' events by time. */
    void replay(TraceReader.Listener listener) throws TraceFormatException {
        Queue<Event> waiting = new PriorityQueue<>(Comparator.comparingLong(Event::time));
        for (Event cursor : cursors()) {
            if (cursor.advance()) waiting.add(cursor);
        }
        for (Event event = waiting.poll(); event != null; event = waiting.poll()) {
            while (!samples.isEmpty() && samples.element().time() < event.time()) {
                Sample sample = samples.remove();
                listener.sample(sample.goroutine(), tables.stack(sample.stack()));
            }
            listener.event(event);
            if (event.advance()) waiting.add(event);
        }
    }

    private List<Event> cursors() {
        return batchesByMachine.entrySet().stream()
                .map(entry -> new Event(entry.getKey(), entry.getValue(), tables))
                .toList();
    }
}
