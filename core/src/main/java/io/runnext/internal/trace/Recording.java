package io.runnext.internal.trace;

import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.jdk.Stacks;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.support.ExitHook;
import io.runnext.internal.support.Settings;
import io.runnext.internal.support.Warning;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A running trace, and the thread that writes it. The program never waits for that thread: if it falls too far behind,
 * the trace gets a gap, and if it fails, the trace ends with one message.
 *
 * <p><b>Ownership.</b> The trace's thread owns the writer and replaces {@code stretch}. Others ask things of it through
 * {@code stopTime} and {@code wantedUntil}. They hear back through the thread's end and the volatile fields that it alone
 * writes, which unlike a future needs no memory.
 */
public final class Recording {
    /** Opens a trace's destination. */
    public interface Destination {
        Sink open() throws IOException;
    }

    /** The setting that names a file to trace into from start to exit. */
    public static final String SETTING = "runnext.trace";

    /** A generation is closed at about this size. Readers hold one in memory. */
    public static final int GENERATION_BYTES = 4 << 20;

    private static final long GENERATION_NANOS = 1_000_000_000;

    /** Every generation lists every goroutine, so it grows by its usual size and time for each so many of them. */
    private static final int GOROUTINES_PER_GENERATION = 100_000;

    private static final long ROUND_NANOS = 4_000_000;

    /** How long an entry has to get from its clock reading into its log. */
    private static final long SETTLE_NANOS = 1_000_000;

    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(10);
    private static final Duration LOOK_PERIOD = Duration.ofNanos(ROUND_NANOS);
    private static final long RETRY_NANOS = 100_000_000;
    private static final long RUNNING = Long.MAX_VALUE;

    /** A machine has room for one log. */
    private static final Set<SchedulerCore> TRACED = ConcurrentHashMap.newKeySet();

    private final SchedulerCore scheduler;
    private final Sink sink;
    private final Origins origins = new Origins();
    private final Sampler sampler = new Sampler(Stacks::of);
    private final Thread thread = new Thread(null, this::run, "runnext-trace", 0, false);
    private final ExitHook atExit = new ExitHook("runnext-trace-exit", this::stopAtExit);
    private final AtomicLong wantedUntil = new AtomicLong();
    private volatile Transcriber stretch;
    private volatile long stopTime = RUNNING;

    /** The sink has whole generations up to this time. */
    private volatile long wholeUntil;

    private volatile @Nullable Throwable failure;

    /** The trace has ended, but its thread waits for memory to tidy up with. */
    private volatile boolean lingering;

    private Recording(SchedulerCore scheduler, Sink sink) {
        this.scheduler = scheduler;
        this.sink = sink;
        this.stretch = new Transcriber(scheduler, origins, sampler);
    }

    /**
     * Records until {@link #stop} or the JVM's exit.
     *
     * @throws IllegalStateException if the scheduler is being traced already; the destination is then not opened
     */
    public static Recording start(SchedulerCore scheduler, Destination destination) throws IOException {
        StackGuard.check();
        if (scheduler.isTerminated()) throw new IllegalStateException("the scheduler is closed");
        if (!TRACED.add(scheduler)) throw new IllegalStateException(scheduler.name() + " is being traced already");
        Sink sink = null;
        try {
            sink = destination.open();
            return new Recording(scheduler, sink).launch();
        } catch (IOException | RuntimeException | Error e) {
            TRACED.remove(scheduler);
            if (sink != null) sink.close();
            throw e;
        }
    }

    /**
     * Records until the result is closed or the JVM exits, into the file that {@link #SETTING} names.
     *
     * @throws IllegalArgumentException if that cannot be written
     */
    public static Closeable startUntilExit(SchedulerCore scheduler, String file) {
        try {
            return start(scheduler, () -> Sink.of(new FileOutputStream(file)))::stop;
        } catch (IOException e) {
            throw Settings.invalid(SETTING, "a file that can be written (" + e.getMessage() + ")", file);
        }
    }

    private Recording launch() {
        atExit.add();
        try {
            thread.setDaemon(true);
            thread.start();
        } catch (OutOfMemoryError noThread) {
            letGo();
            throw noThread;
        }
        return this;
    }

    /** Returns once the sink has everything up to now, in whole generations, or the trace has been stopped. */
    public void flush() throws IOException {
        StackGuard.check();
        stretch.logNamesOfRunning();
        long now = SchedulerCore.realTime();
        wantedUntil.accumulateAndGet(now, Math::max);
        awaitWholeOrEnd(now);
    }

    /** Returns once the trace is whole and its sink closed, or throws what ended it early. */
    public void stop() throws IOException {
        requestStop();
        awaitWholeOrEnd(Long.MAX_VALUE);
    }

    private void requestStop() {
        StackGuard.check();
        if (stopTime == RUNNING) {
            stretch.logNamesOfRunning();
            stopTime = SchedulerCore.realTime();
        }
        stretch.detach(); // at once, even if the sink is stuck
        LockSupport.unpark(thread);
    }

    private void stopAtExit() {
        requestStop();
        try {
            if (!thread.join(EXIT_PATIENCE)) new Warning("the trace is cut short: its output is stuck").print();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void awaitWholeOrEnd(long time) throws IOException {
        try {
            do {
                if (wholeUntil >= time) return;
            } while (!lingering && !thread.join(LOOK_PERIOD));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while the trace was being written");
        }
        if (failure != null) throw new IOException(whyStopped(), failure);
    }

    private String whyStopped() {
        return "the trace stopped early: " + failure;
    }

    private void run() {
        try (sink) {
            record();
        } catch (IOException | RuntimeException | Error e) {
            failure = e; // a user's stream may throw anything
        }
        while (!tidyUp()) {
            lingering = true;
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    /** Returns false if the heap is full. The scheduler may be traced again only once this recorder has let go. */
    private boolean tidyUp() {
        try {
            letGo();
            if (failure != null) new Warning(whyStopped()).print();
            TRACED.remove(scheduler);
            return true;
        } catch (OutOfMemoryError _) {
            return false;
        }
    }

    private void letGo() {
        stretch.detach();
        atExit.remove();
    }

    private void record() throws IOException {
        long written = stretch.startTime;
        Instant zero = Instant.now().minusNanos(SchedulerCore.realTime());
        var writer = new TraceWriter(sink, zero, written, scheduler.maxProcs());
        stretch.begin(writer);
        while (written < stopTime) {
            long now = SchedulerCore.realTime();
            if (now - written < ROUND_NANOS + SETTLE_NANOS && stopTime == RUNNING) {
                LockSupport.parkNanos(ROUND_NANOS);
                now = SchedulerCore.realTime();
            }
            stretch.sample();
            // A backlog is worked off in steps, so that generations keep their size.
            long until = Math.min(Math.min(now - SETTLE_NANOS, written + 2 * ROUND_NANOS), stopTime);
            long complete = stretch.completeUntil();
            stretch.transcribe(writer, Math.min(until, complete));
            written = until < complete ? until : bridgeGap(writer);
            endGenerationIfDue(writer, written);
        }
        writer.end();
    }

    /** Returns the time from which the trace goes on. */
    private long bridgeGap(TraceWriter writer) throws IOException {
        stretch.detach();
        if (stopTime != RUNNING) {
            writer.gapUntil(stopTime);
            return stopTime;
        }
        stretch = new Transcriber(scheduler, origins, sampler);
        writer.gapUntil(stretch.startTime);
        stretch.begin(writer);
        return stretch.startTime;
    }

    private void endGenerationIfDue(TraceWriter writer, long written) throws IOException {
        long wanted = wantedUntil.get();
        long scale = 1L + writer.goroutineCount() / GOROUTINES_PER_GENERATION;
        if ((wholeUntil < wanted && wanted <= written)
                || writer.generationNanos() >= scale * GENERATION_NANOS
                || writer.generationBytes() >= scale * GENERATION_BYTES) {
            writer.nextGeneration();
            wholeUntil = written;
        }
    }
}
