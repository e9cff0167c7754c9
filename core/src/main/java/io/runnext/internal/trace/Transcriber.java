package io.runnext.internal.trace;

import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken stretch of a trace: it attaches a {@link Recorder}, notes the goroutines that exist, and then merges the
 * recorder's logs by time into a {@link TraceWriter}. Any thread may make or detach one; the trace's thread does the rest.
 */
final class Transcriber {
    /** A goroutine as the stretch began. */
    private record Found(
            Fiber fiber,
            long id,
            int runs,
            String name,
            GoroutineState state,
            int reason,
            @Nullable Machine machine,
            int processor) {}

    /** In {@link SchedulerCore#realTime}, like all times here. */
    final long startTime = SchedulerCore.realTime();

    private final SchedulerCore scheduler;
    private final Origins origins;
    private final Sampler sampler;
    private final Recorder recorder;
    private final int processorCount;
    private final List<Found> found = new ArrayList<>();
    private final List<Cursor> cursors = new ArrayList<>();
    private final Queue<Cursor> byTime = new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.time));

    Transcriber(SchedulerCore scheduler, Origins origins, Sampler sampler) {
        this.origins = origins;
        this.sampler = sampler;
        this.scheduler = scheduler;
        recorder = new Recorder(scheduler, origins);
        recorder.attach(); // first: what changes during the census is then in the logs
        try {
            processorCount = scheduler.maxProcs();
            for (Fiber fiber : scheduler.fibers.snapshot()) {
                note(fiber);
            }
        } catch (OutOfMemoryError e) {
            detach();
            throw e;
        }
    }

    private void note(Fiber fiber) {
        long id = fiber.id();
        GoroutineState state = fiber.state();
        if (id == 0 || state == GoroutineState.DEAD) return;
        Machine machine = VirtualThreads.carrier(fiber.thread()) instanceof Machine carrier ? carrier : null;
        Processor processor = machine == null ? null : machine.processor();
        found.add(new Found(
                fiber,
                id,
                fiber.tracedRuns,
                fiber.thread().getName(),
                state,
                Reasons.numberFor(fiber),
                machine,
                processor == null ? TraceWriter.NO_PROCESSOR : processor.id()));
    }

    /** Any thread. A goroutine logs its name when it stops, which may be too late for a trace that is about to be read. */
    void logNamesOfRunning() {
        for (Machine machine : scheduler.machines.snapshot()) {
            Fiber fiber = machine.running();
            if (fiber == null) continue;
            long id = fiber.id();
            String name = fiber.thread().getName();
            if (!name.isEmpty() && fiber.id() == id) recorder.share(Entry.of(Entry.NAMED, 0, id), name);
        }
    }

    void detach() {
        recorder.detach();
    }

    /** The time of the first entry that was lost to an overflow, or the highest number if none was. */
    long completeUntil() {
        return recorder.pool.completeUntil();
    }

    /** Writes what existed as the stretch began. */
    void begin(TraceWriter writer) throws IOException {
        writer.at(startTime).resize(processorCount);
        for (Found goroutine : found) {
            long id = goroutine.id();
            boolean waiting = goroutine.state() == GoroutineState.WAITING && goroutine.machine() == null;
            Stack stack =
                    waiting ? new Stack(sampler.framesOfWait(id, goroutine.runs(), goroutine.fiber())) : Stack.NONE;
            writer.on(TraceFormat.CLERK_MACHINE).create(id, stack.outermost(), goroutine.name());
            if (waiting) writer.foundWaiting(id, Reasons.text(goroutine.reason()), stack);
            if (goroutine.machine() != null) writer.on(goroutine.machine().id()).start(id, goroutine.processor());
        }
        found.clear();
    }

    /** Samples the goroutines that are running now. */
    void sample() {
        sampler.round(scheduler, recorder);
    }

    /** Writes the entries up to the given time. One that is published later than that is written as if it were late. */
    void transcribe(TraceWriter writer, long until) throws IOException {
        recorder.takeNewCursors(cursors);
        cursors.removeIf(Transcriber::closeIfFinished);
        for (Cursor cursor : cursors) {
            if (cursor.seek() && cursor.time <= until) byTime.add(cursor);
        }
        for (Cursor cursor = byTime.poll(); cursor != null; cursor = byTime.poll()) {
            Cursor rival = byTime.peek();
            if (writeUntil(rival == null ? until : rival.time, cursor, writer) && cursor.time <= until) {
                byTime.add(cursor);
            }
        }
        writer.at(until);
    }

    private static boolean closeIfFinished(Cursor cursor) {
        boolean finished = cursor.machine != null && !cursor.machine.isAlive() && !cursor.seek();
        if (finished) cursor.close();
        return finished;
    }

    /** Returns whether the log has more. */
    private boolean writeUntil(long until, Cursor cursor, TraceWriter writer) throws IOException {
        writer.on(cursor.machine == null ? TraceFormat.CLERK_MACHINE : cursor.machine.id());
        do {
            write(cursor.next(), cursor, writer.at(cursor.time));
            if (!cursor.seek()) return false;
        } while (cursor.time <= until);
        return true;
    }

    private void write(long entry, Cursor cursor, TraceWriter writer) throws IOException {
        long value = Entry.value(entry);
        int detail = Entry.detail(entry);
        switch (Entry.kind(entry)) {
            case Entry.CREATED -> writer.create(value, origins.stackOf(detail), "");
            case Entry.WOKEN -> writer.unblock(value);
            case Entry.STARTED -> {
                cursor.goroutine = value;
                writer.start(value, detail - 1);
            }
            case Entry.BLOCKED -> {
                List<StackTraceElement> frames =
                        sampler.framesOfWait(cursor.goroutine, (int) value, (Fiber) cursor.takeNote());
                writer.block(Reasons.text(detail), frames.isEmpty() ? Stack.NONE : new Stack(frames));
            }
            case Entry.YIELDED -> writer.stop("yield");
            case Entry.PREEMPTED -> writer.stop(TraceFormat.PREEMPTED);
            case Entry.ENDED -> writer.destroy();
            case Entry.RELEASED -> writer.release(value);
            case Entry.RESIZED -> writer.resize((int) value);
            case Entry.NAMED -> writer.name(value, String.valueOf(cursor.takeNote()));
            case Entry.SAMPLED -> {
                if (cursor.takeNote() instanceof Stack stack) writer.sample(value, stack);
            }
            default -> throw new AssertionError(entry);
        }
    }
}
