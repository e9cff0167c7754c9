package io.runnext.internal.diagnostics.profile;

import io.runnext.internal.jdk.FlightRecorderOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/** Turns JFR's execution samples into a profile. No other class names JFR, whose module is optional. */
final class CpuProfiler implements Profiler {
    private static final String EVENT = "jdk.ExecutionSample";
    private static final Duration PERIOD = Duration.ofMillis(10);
    private static final int STACK_DEPTH = 512;
    private static final Duration PATIENCE_AT_EXIT = Duration.ofSeconds(30);

    private final Pprof profile =
            new Pprof(PERIOD.toNanos(), new Pprof.Measure("samples", "count"), new Pprof.Measure("cpu", "nanoseconds"));
    private final Recording recording;
    private final Path file;

    CpuProfiler() throws IOException {
        if (!FlightRecorder.isInitialized()) {
            FlightRecorder.getFlightRecorder();
            FlightRecorderOptions.raiseStackDepth(STACK_DEPTH);
        }
        file = Files.createTempFile("runnext-cpu", ".jfr");
        recording = new Recording();
        recording.setName("runnext CPU profile");
        recording.enable(EVENT).withPeriod(PERIOD);
        recording.setDestination(file); // JFR writes it when the recording stops, also at exit, and then closes that
        recording.setDumpOnExit(true);
        recording.start();
    }

    @Override
    public byte[] finish() throws IOException {
        try (recording) {
            if (isExiting()) awaitClosed();
            else recording.stop();
            try (var events = new RecordingFile(file)) {
                while (events.hasMoreEvents()) add(events.readEvent());
            }
            Instant end = recording.getStopTime();
            return profile.encode(
                    Duration.between(recording.getStartTime(), end).toNanos());
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** JFR's own shutdown hook stops the recording and then deletes its data, so we must not race it. */
    private void awaitClosed() throws IOException {
        long start = System.nanoTime();
        while (recording.getState() != RecordingState.CLOSED) {
            if (System.nanoTime() - start > PATIENCE_AT_EXIT.toNanos()) throw new IOException("JFR did not finish");
            LockSupport.parkNanos(PERIOD.toNanos());
        }
    }

    private static boolean isExiting() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread());
            return false;
        } catch (IllegalStateException shutdownInProgress) {
            return true;
        }
    }

    /** The file also has the events that other recordings asked for. */
    private void add(RecordedEvent event) {
        RecordedStackTrace stack = event.getStackTrace();
        if (stack == null || !event.getEventType().getName().equals(EVENT)) return;
        List<StackTraceElement> frames = stack.getFrames().stream()
                .filter(frame -> !frame.getMethod().isHidden())
                .map(CpuProfiler::element)
                .toList();
        profile.add(frames, 1, PERIOD.toNanos());
    }

    private static StackTraceElement element(RecordedFrame frame) {
        RecordedMethod method = frame.getMethod();
        return new StackTraceElement(method.getType().getName(), method.getName(), null, frame.getLineNumber());
    }
}
