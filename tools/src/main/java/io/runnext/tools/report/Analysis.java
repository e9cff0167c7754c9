package io.runnext.tools.report;

import static io.runnext.internal.trace.TraceFormat.CLERK_GOROUTINE;
import static io.runnext.internal.trace.TraceFormat.CLERK_PROCESSOR;
import static io.runnext.internal.trace.TraceFormat.IN_SYSCALL;
import static io.runnext.internal.trace.TraceFormat.RUNNABLE;
import static io.runnext.internal.trace.TraceFormat.RUNNING;
import static io.runnext.internal.trace.TraceFormat.WAITING;

import io.runnext.internal.trace.TraceFormat;
import io.runnext.tools.trace.Event;
import io.runnext.tools.trace.Frame;
import io.runnext.tools.trace.TraceReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows every goroutine through a trace, and books each stretch of its life. Events that fit no state are skipped. */
public final class Analysis implements TraceReader.Listener {
    /** Not in the trace yet or any more, or on the clerk, where nothing really runs. */
    private static final int NOWHERE = 0;

    private static final int MAX_IDLE_LANES = 1024;
    private static final String BEFORE_THE_TRACE = "before the trace";
    private static final String STILL_RUNNING = "still running";

    private static final class Goroutine {
        Report.Who who;
        int status = NOWHERE;
        long since;
        String reason = BEFORE_THE_TRACE;
        List<Frame> waitStack = List.of();
        long processor;
        long runStart;
        Report.Span longestRun = new Report.Span(0, 0);
        long running;
        long offProcessor;
        long preemptions;

        @Nullable
        Stacks samples;

        Goroutine(Report.Who who) {
            this.who = who;
        }
    }

    private static final class Machine {
        long processor = CLERK_PROCESSOR;

        @Nullable
        Goroutine goroutine;
    }

    private final Map<Long, Goroutine> goroutines = new HashMap<>();
    private final Map<Long, Machine> machines = new HashMap<>();
    private final Map<Frame, String> origins = new HashMap<>();
    private final Timeline timeline = new Timeline();
    private final Series runnable = new Series();
    private final Series offProcessor = new Series();
    private final Latencies latencies = new Latencies();
    private final Waits waits = new Waits();
    private final Largest<Report.Hog> hogs = new Largest<>();
    private final List<Report.Span> gaps = new ArrayList<>();
    private final long[] countByStatus = new long[WAITING + 1];
    private long firstTime;
    private long now;
    private long events;
    private long processorCount;
    private long goroutinesSeen;
    private long preemptions;
    private long handOffs;

    private Analysis() {}

    /** Reads a trace up to its last whole part. */
    public static Report of(String title, InputStream trace) throws IOException {
        Analysis analysis = new Analysis();
        return analysis.finish(title, TraceReader.read(trace, analysis));
    }

    @Override
    public void event(Event event) {
        if (events++ == 0) firstTime = event.time();
        now = Math.max(now, event.time() - firstTime);
        Machine machine = machines.computeIfAbsent(event.machine(), _ -> new Machine());
        switch (event.type()) {
            case PROCESSOR_COUNT -> resize(event.number(0));
            case PROCESSOR_START -> machine.processor = event.number(0);
            case PROCESSOR_STATUS -> {
                if (event.number(1) == TraceFormat.PROCESSOR_RUNNING) machine.processor = event.number(0);
            }
            case PROCESSOR_STOP, PROCESSOR_STEAL -> {} // a machine starts a processor again before it uses one
            case CREATE -> create(event.number(0), event.stack(1), RUNNABLE, "start");
            case GOROUTINE_STATUS -> status(event, machine);
            case START -> start(goroutines.get(event.number(0)), machine);
            case UNBLOCK -> unblock(goroutines.get(event.number(0)));
            case LOG -> log(event.string(1), event.string(2));
            case LABEL, STOP, BLOCK, DESTROY, SYSCALL_BEGIN, SYSCALL_END_BLOCKED -> {
                if (machine.goroutine != null) act(event, machine, machine.goroutine);
            }
        }
    }

    @Override
    public void sample(long id, List<Frame> stack) {
        Goroutine goroutine = goroutines.get(id);
        if (goroutine == null) return;
        if (goroutine.samples == null) goroutine.samples = new Stacks();
        goroutine.samples.add(stack, 1);
    }

    private void resize(long count) {
        processorCount = Math.max(processorCount, count);
        for (int processor = 0; processor < Math.min(count, MAX_IDLE_LANES); processor++) {
            timeline.addLane(processor);
        }
    }

    private @Nullable Goroutine create(long id, List<Frame> stack, int status, String reason) {
        if (id == CLERK_GOROUTINE || goroutines.containsKey(id)) return null;
        String origin = stack.isEmpty() ? "" : origins.computeIfAbsent(stack.getLast(), Frame::toString);
        Goroutine goroutine = new Goroutine(new Report.Who(id, "", origin));
        goroutines.put(id, goroutine);
        goroutinesSeen++;
        goroutine.runStart = now;
        goroutine.waitStack = stack;
        move(goroutine, status, reason);
        return goroutine;
    }

    /** Only the first generation's statuses are news. */
    private void status(Event event, Machine machine) {
        long status = event.number(2);
        if (status < RUNNABLE || status > WAITING) return;
        Goroutine goroutine = create(event.number(0), event.stack(3), (int) status, BEFORE_THE_TRACE);
        if (goroutine == null || (status != RUNNING && status != IN_SYSCALL)) return;
        goroutine.processor = machine.processor;
        machine.goroutine = goroutine;
    }

    private void start(@Nullable Goroutine goroutine, Machine machine) {
        boolean onClerk = machine.processor == CLERK_PROCESSOR;
        machine.goroutine = goroutine;
        if (goroutine == null) return;
        if (!onClerk && goroutine.status == RUNNABLE)
            latencies.add(() -> goroutine.who, stretch(goroutine), goroutine.reason);
        move(goroutine, onClerk ? NOWHERE : RUNNING, goroutine.reason);
        goroutine.processor = machine.processor;
        goroutine.runStart = now;
    }

    private void unblock(@Nullable Goroutine goroutine) {
        if (goroutine != null && goroutine.status == WAITING) move(goroutine, RUNNABLE, goroutine.reason);
    }

    private void act(Event event, Machine machine, Goroutine goroutine) {
        switch (event.type()) {
            case LABEL -> {
                goroutine.who = new Report.Who(goroutine.who.id(), event.string(0), goroutine.who.origin());
                return;
            }
            case SYSCALL_BEGIN -> {
                if (goroutine.status == RUNNING) handOffs++;
                move(goroutine, IN_SYSCALL, "lost its processor");
                return;
            }
            case SYSCALL_END_BLOCKED -> move(goroutine, RUNNABLE, "running without a processor");
            case STOP -> {
                if (event.string(0).equals(TraceFormat.PREEMPTED)) {
                    preemptions++;
                    goroutine.preemptions++;
                }
                move(goroutine, RUNNABLE, event.string(0));
            }
            case BLOCK -> {
                move(goroutine, WAITING, event.string(0));
                goroutine.waitStack = event.stack(1);
            }
            default -> {
                move(goroutine, NOWHERE, "ended");
                offerAsHog(goroutine);
                goroutines.remove(goroutine.who.id());
            }
        }
        machine.goroutine = null;
    }

    private void log(String key, String value) {
        if (!key.equals(TraceFormat.GAP_KEY) || !value.matches("\\d{1,18}")) return;
        long length = Math.min(now, Long.parseLong(value));
        gaps.add(new Report.Span(now - length, length));
    }

    private Report.Span stretch(Goroutine goroutine) {
        return new Report.Span(goroutine.since, now - goroutine.since);
    }

    private void move(Goroutine goroutine, int status, String reason) {
        book(goroutine, reason, true);
        count(goroutine.status, -1);
        count(status, 1);
        goroutine.status = status;
        goroutine.since = now;
        goroutine.reason = reason;
    }

    /** Books the stretch that ends now. */
    private void book(Goroutine goroutine, String ending, boolean finished) {
        switch (goroutine.status) {
            case WAITING ->
                waits.add(goroutine.who, goroutine.reason, goroutine.waitStack, stretch(goroutine), finished);
            case RUNNING -> {
                goroutine.running += now - goroutine.since;
                timeline.add(goroutine.processor, goroutine.since, now, goroutine.who, ending);
                extendRun(goroutine);
            }
            case IN_SYSCALL -> {
                goroutine.offProcessor += now - goroutine.since;
                extendRun(goroutine);
            }
            default -> {} // time in a queue is booked by the start that ends it
        }
    }

    private void extendRun(Goroutine goroutine) {
        long length = now - goroutine.runStart;
        if (length > goroutine.longestRun.length()) goroutine.longestRun = new Report.Span(goroutine.runStart, length);
    }

    private void count(int status, int change) {
        countByStatus[status] += change;
        if (status == RUNNABLE) runnable.add(now, countByStatus[status]);
        if (status == IN_SYSCALL) offProcessor.add(now, countByStatus[status]);
    }

    private void offerAsHog(Goroutine goroutine) {
        if (goroutine.longestRun.length() == 0) return;
        hogs.offer(
                goroutine.longestRun.length(),
                () -> new Report.Hog(
                        goroutine.who,
                        goroutine.longestRun,
                        goroutine.running,
                        goroutine.offProcessor,
                        goroutine.preemptions,
                        goroutine.samples == null ? List.of() : goroutine.samples.heaviest()));
    }

    private Report finish(String title, TraceReader.Outcome outcome) {
        for (Goroutine goroutine : goroutines.values()) {
            book(goroutine, STILL_RUNNING, false);
            // One that never got its turn is the worst case, and must not go unmentioned.
            if (goroutine.status == RUNNABLE) latencies.add(() -> goroutine.who, stretch(goroutine), goroutine.reason);
            offerAsHog(goroutine);
        }
        List<Report.Lane> lanes = timeline.lanes();
        return new Report(
                title,
                warnings(outcome),
                new Report.Summary(
                        outcome.epochSecond(),
                        now,
                        events,
                        outcome.generations(),
                        processorCount,
                        goroutinesSeen,
                        preemptions,
                        handOffs),
                timeline.texts(),
                lanes,
                gaps,
                runnable.curve(),
                offProcessor.curve(),
                latencies.curve(),
                latencies.summary(),
                hogs.rows(),
                waits.rows(),
                latencies.worst());
    }

    private List<String> warnings(TraceReader.Outcome outcome) {
        List<String> warnings = new ArrayList<>();
        outcome.problem()
                .ifPresent(problem -> warnings.add(String.format(
                        Locale.ROOT,
                        "The trace %s. Only the %.3f s up to its last whole part are shown.",
                        problem,
                        now / 1e9)));
        if (!gaps.isEmpty()) {
            warnings.add(String.format(
                    Locale.ROOT,
                    "Events came faster than they could be written, so %.3f s are missing (gaps: %d)."
                            + " A goroutine that lives through a gap is counted anew after it.",
                    gaps.stream().mapToLong(Report.Span::length).sum() / 1e9,
                    gaps.size()));
        }
        return warnings;
    }
}
