package io.runnext.internal.trace;

import static io.runnext.internal.trace.TraceFormat.CLERK_GOROUTINE;
import static io.runnext.internal.trace.TraceFormat.CLERK_MACHINE;
import static io.runnext.internal.trace.TraceFormat.CLERK_PROCESSOR;
import static io.runnext.internal.trace.TraceFormat.IN_SYSCALL;
import static io.runnext.internal.trace.TraceFormat.NOBODY;
import static io.runnext.internal.trace.TraceFormat.RUNNABLE;
import static io.runnext.internal.trace.TraceFormat.RUNNING;
import static io.runnext.internal.trace.TraceFormat.WAITING;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the scheduler did into events that Go's reader accepts. Not thread-safe.
 *
 * <p>That reader checks each event against the state of every goroutine, processor and machine, and gives up at the
 * first mismatch. The scheduler's reports can mismatch: a trace starts in mid-run, a retaken machine carries on
 * unaware, and a goroutine can be woken before its machine has noticed that it parked. So this class keeps the same
 * state as the reader, supplies the steps that are missing and drops those that say nothing new.
 *
 * <p><b>Invariant.</b> Any sequence of calls gives a valid trace.
 */
public final class TraceWriter {
    /** What a machine holds that runs a goroutine without a processor. */
    public static final int NO_PROCESSOR = -1;

    /** The reason of a wait that nobody reported. */
    static final String UNKNOWN_REASON = "unknown";

    private static final class Goroutine {
        final long id;
        final Stack origin;
        String name = "";
        boolean nameWritten;
        int status = RUNNABLE;
        long sequence;
        boolean wokenEarly;
        Stack waitStack = Stack.NONE;

        @Nullable
        Machine machine;

        Goroutine(long id, Stack origin) {
            this.id = id;
            this.origin = origin;
        }
    }

    private static final class Processor {
        final int id;
        long sequence;

        @Nullable
        Machine machine;

        Processor(int id) {
            this.id = id;
        }
    }

    /** Its goroutine is running if it has a processor, and in a system call if it has none. */
    private static final class Machine {
        final long id;
        Generation.Batch batch;

        @Nullable
        Processor processor;

        @Nullable
        Goroutine goroutine;

        Machine(long id, Generation generation) {
            this.id = id;
            this.batch = generation.newBatch(id);
        }
    }

    private final Sink sink;
    private final Instant wallClockAtZero;
    private final Map<Long, Goroutine> goroutines = new HashMap<>();
    private final @Nullable Goroutine[] recent = new Goroutine[256];
    private final Map<Integer, Processor> processors = new HashMap<>();
    private final Map<Long, Machine> machines = new HashMap<>();
    private final Machine clerk;
    private Machine current;
    private Generation generation;
    private long time;
    private int processorCount;

    /** Begins a trace whose times count nanoseconds from the given instant. The start must be after that. */
    public TraceWriter(Sink sink, Instant wallClockAtZero, long start, int processorCount) throws IOException {
        this.time = start;
        this.sink = sink;
        this.wallClockAtZero = wallClockAtZero;
        generation = new Generation(1, time, wallClockAtZero.plusNanos(time), sink);
        clerk = new Machine(CLERK_MACHINE, generation);
        machines.put(CLERK_MACHINE, clerk);
        current = clerk;
        acquire(clerk, CLERK_PROCESSOR);
        resize(processorCount);
    }

    /** Says when the following calls took place. Time never runs backwards: an earlier one counts as the latest. */
    public TraceWriter at(long nanos) {
        time = Math.max(time, nanos - 1);
        return this;
    }

    /** Says on which machine the following calls took place: {@link TraceFormat#CLERK_MACHINE} for other threads. */
    public TraceWriter on(long machine) {
        if (current.id != machine) current = machines.computeIfAbsent(machine, id -> new Machine(id, generation));
        return this;
    }

    /** A goroutine came to exist, runnable. The name may be empty. */
    public void create(long id, Stack origin, String name) throws IOException {
        if (!goroutines.containsKey(id)) create(current.processor == null ? clerk : current, id, origin).name = name;
    }

    /** A goroutine is found waiting, as the trace starts. */
    public void foundWaiting(long id, String reason, Stack stack) throws IOException {
        Goroutine goroutine = find(id);
        if (goroutine == null || goroutine.status != RUNNABLE) return;
        run(clerk, goroutine);
        block(clerk, goroutine, reason, stack);
    }

    /** A goroutine has this name from now on. */
    public void name(long id, String name) throws IOException {
        Goroutine goroutine = find(id);
        if (goroutine == null || goroutine.name.equals(name)) return;
        goroutine.name = name;
        goroutine.nameWritten = false;
        if (goroutine.status == RUNNING && goroutine.machine != null) writeName(goroutine.machine, goroutine);
    }

    /** A goroutine became runnable. If it is still on a machine, that has yet to report its wait. */
    public void unblock(long id) throws IOException {
        Goroutine goroutine = find(id);
        if (goroutine == null) return;
        if (goroutine.machine != null) goroutine.wokenEarly = true;
        else unblock(current, goroutine);
    }

    /** The machine began to run a goroutine, on a processor or on {@link #NO_PROCESSOR}. */
    public void start(long id, int processor) throws IOException {
        Goroutine goroutine = find(id);
        if (goroutine == null) goroutine = create(clerk, id, Stack.NONE);
        if (current.goroutine == goroutine) {
            if (processor == (current.processor == null ? NO_PROCESSOR : current.processor.id)) return;
        } else if (current.goroutine != null) {
            block(UNKNOWN_REASON, Stack.NONE);
        }
        if (goroutine.machine != null) {
            if (goroutine.status == IN_SYSCALL) endSyscall(goroutine.machine, goroutine);
            else block(goroutine.machine, goroutine, UNKNOWN_REASON, Stack.NONE);
        }
        goroutine.wokenEarly = false;
        unblock(clerk, goroutine);
        acquire(current, processor == NO_PROCESSOR ? CLERK_PROCESSOR : processor);
        run(current, goroutine);
        if (processor == NO_PROCESSOR) acquire(clerk, CLERK_PROCESSOR); // it was only lent
    }

    /** The machine's goroutine began to wait. */
    public void block(String reason, Stack stack) throws IOException {
        Goroutine goroutine = current.goroutine;
        if (goroutine == null) return;
        block(withProcessor(current, goroutine), goroutine, reason, stack.under(goroutine.origin));
        if (goroutine.wokenEarly) unblock(clerk, goroutine);
    }

    /** The machine's goroutine made way for others, and is still runnable. */
    public void stop(String reason) throws IOException {
        Goroutine goroutine = current.goroutine;
        if (goroutine == null) return;
        Machine machine = withProcessor(current, goroutine);
        event(machine, EventType.STOP).number(generation.idOf(reason)).number(0);
        detach(machine, goroutine, RUNNABLE);
    }

    /** The machine's goroutine ended. */
    public void destroy() throws IOException {
        Goroutine goroutine = current.goroutine;
        if (goroutine != null) destroy(withProcessor(current, goroutine), goroutine);
    }

    /** A machine gave its processor up or lost it. Its goroutine, if any, is in a system call from now on. */
    public void release(long id) throws IOException {
        Machine machine = machines.get(id);
        if (machine != null) release(machine);
    }

    /** A goroutine was seen executing this. Ignored unless it is on a machine. */
    public void sample(long id, Stack stack) throws IOException {
        Goroutine goroutine = find(id);
        if (goroutine == null || goroutine.machine == null) return;
        Processor processor = goroutine.machine.processor;
        generation.sample(
                ++time,
                goroutine.machine.id,
                processor == null ? NOBODY : processor.id,
                id,
                stack.under(goroutine.origin));
    }

    /** The number of processors changed. */
    public void resize(int count) throws IOException {
        processorCount = count;
        Goroutine goroutine = runClerkGoroutine();
        event(clerk, EventType.PROCESSOR_COUNT).number(count).number(0);
        destroy(clerk, goroutine);
    }

    /** Nothing is known from now until the given time. Ends every goroutine, since any of them may end unseen. */
    public void gapUntil(long nanos) throws IOException {
        long from = time;
        for (Machine machine : machines.values()) {
            if (machine != clerk) release(machine);
        }
        for (Goroutine goroutine : List.copyOf(goroutines.values())) {
            if (goroutine.machine != null) endSyscall(goroutine.machine, goroutine);
            unblock(clerk, goroutine);
            run(clerk, goroutine);
            destroy(clerk, goroutine);
        }
        at(nanos);
        Goroutine goroutine = runClerkGoroutine();
        int key = generation.idOf(TraceFormat.GAP_KEY);
        int length = generation.idOf(Long.toString(time - from));
        event(clerk, EventType.LOG).number(0).number(key).number(length).number(0);
        destroy(clerk, goroutine);
    }

    /** Makes everything so far readable, and carries on in a new generation. */
    public void nextGeneration() throws IOException {
        end();
        generation = new Generation(generation.number() + 1, ++time, wallClockAtZero.plusNanos(time), sink);
        current = clerk;
        machines.values().removeIf(machine -> machine.processor == null && machine.goroutine == null);
        for (Machine machine : machines.values()) {
            machine.batch = generation.newBatch(machine.id);
        }
        for (Processor processor : processors.values()) {
            writeStatus(processor);
        }
        for (Goroutine goroutine : goroutines.values()) {
            writeStatus(goroutine);
        }
        resize(processorCount);
    }

    /** Ends the last generation. Nothing may be called afterwards. */
    public void end() throws IOException {
        resize(processorCount); // an event at the very end, so that the trace covers a quiet time too
        generation.end();
    }

    /** The size of the current generation, without its unfinished batches. */
    long generationBytes() {
        return generation.bytesWritten();
    }

    long generationNanos() {
        return time - generation.startTime();
    }

    /** How many goroutines exist. Each costs a few bytes in every generation. */
    int goroutineCount() {
        return goroutines.size();
    }

    /** Most events concern a goroutine that was just looked up, and the map would box its number. */
    private @Nullable Goroutine find(long id) {
        int slot = (int) id & (recent.length - 1);
        Goroutine goroutine = recent[slot];
        if (goroutine == null || goroutine.id != id) recent[slot] = goroutine = goroutines.get(id);
        return goroutine;
    }

    private Bytes event(Machine machine, EventType type) throws IOException {
        return machine.batch.event(type, ++time);
    }

    private void writeStatus(Processor processor) throws IOException {
        processor.sequence = 0;
        Machine holder = processor.machine;
        event(holder == null ? clerk : holder, EventType.PROCESSOR_STATUS)
                .number(processor.id)
                .number(holder == null ? TraceFormat.PROCESSOR_IDLE : TraceFormat.PROCESSOR_RUNNING);
    }

    private void writeStatus(Goroutine goroutine) throws IOException {
        goroutine.sequence = 0;
        goroutine.nameWritten = false;
        Machine machine = goroutine.machine;
        boolean waitsWithStack = goroutine.status == WAITING && !goroutine.waitStack.isEmpty();
        event(machine == null ? clerk : machine, EventType.GOROUTINE_STATUS)
                .number(goroutine.id)
                .number(machine == null ? NOBODY : machine.id)
                .number(goroutine.status)
                .number(generation.idOf(waitsWithStack ? goroutine.waitStack : goroutine.origin));
    }

    private Goroutine create(Machine creator, long id, Stack origin) throws IOException {
        Goroutine goroutine = new Goroutine(id, origin);
        goroutines.put(id, goroutine);
        event(creator, EventType.CREATE)
                .number(id)
                .number(generation.idOf(origin))
                .number(0);
        return goroutine;
    }

    private Goroutine runClerkGoroutine() throws IOException {
        Goroutine goroutine = create(clerk, CLERK_GOROUTINE, Stack.NONE);
        run(clerk, goroutine);
        return goroutine;
    }

    private void unblock(Machine waker, Goroutine goroutine) throws IOException {
        if (goroutine.status != WAITING) return;
        goroutine.status = RUNNABLE;
        event(waker, EventType.UNBLOCK)
                .number(goroutine.id)
                .number(++goroutine.sequence)
                .number(0);
    }

    private void run(Machine machine, Goroutine goroutine) throws IOException {
        goroutine.status = RUNNING;
        goroutine.machine = machine;
        machine.goroutine = goroutine;
        event(machine, EventType.START).number(goroutine.id).number(++goroutine.sequence);
        if (!goroutine.nameWritten && !goroutine.name.isEmpty()) writeName(machine, goroutine);
    }

    private void writeName(Machine machine, Goroutine goroutine) throws IOException {
        goroutine.nameWritten = true;
        event(machine, EventType.LABEL).number(generation.idOf(goroutine.name));
    }

    private void block(Machine machine, Goroutine goroutine, String reason, Stack stack) throws IOException {
        event(machine, EventType.BLOCK).number(generation.idOf(reason)).number(generation.idOf(stack));
        if (!stack.isEmpty() || !goroutine.waitStack.isEmpty()) goroutine.waitStack = stack; // spares a barrier
        detach(machine, goroutine, WAITING);
    }

    private void destroy(Machine machine, Goroutine goroutine) throws IOException {
        event(machine, EventType.DESTROY);
        machine.goroutine = null;
        goroutines.remove(goroutine.id);
        recent[(int) goroutine.id & (recent.length - 1)] = null;
    }

    private static void detach(Machine machine, Goroutine goroutine, int status) {
        goroutine.status = status;
        goroutine.machine = null;
        machine.goroutine = null;
    }

    /** Returns a machine on which the goroutine is running: its own, or the clerk if its own has no processor. */
    private Machine withProcessor(Machine machine, Goroutine goroutine) throws IOException {
        if (goroutine.status == RUNNING) return machine;
        endSyscall(machine, goroutine);
        run(clerk, goroutine);
        return clerk;
    }

    private void endSyscall(Machine machine, Goroutine goroutine) throws IOException {
        event(machine, EventType.SYSCALL_END_BLOCKED);
        detach(machine, goroutine, RUNNABLE);
    }

    private void acquire(Machine machine, int id) throws IOException {
        if (machine.processor != null && machine.processor.id == id) return;
        release(machine);
        Processor processor = processors.get(id);
        if (processor == null) {
            processor = new Processor(id);
            processors.put(id, processor);
            writeStatus(processor);
        }
        if (processor.machine != null) release(processor.machine);
        processor.machine = machine;
        machine.processor = processor;
        event(machine, EventType.PROCESSOR_START).number(id).number(++processor.sequence);
    }

    private void release(Machine machine) throws IOException {
        Processor processor = machine.processor;
        if (processor == null) return;
        processor.machine = null;
        machine.processor = null;
        if (machine.goroutine == null) {
            event(machine, EventType.PROCESSOR_STOP);
            return;
        }
        machine.goroutine.status = IN_SYSCALL;
        event(machine, EventType.SYSCALL_BEGIN).number(++processor.sequence).number(0);
        event(machine, EventType.PROCESSOR_STEAL)
                .number(processor.id)
                .number(++processor.sequence)
                .number(machine.id);
    }
}
