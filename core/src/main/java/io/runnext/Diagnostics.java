package io.runnext;

import io.runnext.internal.diagnostics.inspect.Dump;
import io.runnext.internal.diagnostics.inspect.Leaks;
import io.runnext.internal.diagnostics.inspect.LockCycles;
import io.runnext.internal.diagnostics.profile.Pprof;
import io.runnext.internal.diagnostics.profile.ProfileFile;
import io.runnext.internal.diagnostics.profile.Profiler;
import io.runnext.internal.jdk.Jdk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Looks inside a running program. Any thread may call these. Apart from {@link #metrics}, they cover the goroutines of
 * every scheduler in the JVM. Profiles are for {@code go tool pprof}.
 */
public final class Diagnostics {
    private Diagnostics() {}

    /** The numbers of the scheduler that runs the caller, or else of the default one. */
    public static SchedulerMetrics metrics() {
        return metrics(Scheduler.current());
    }

    /** A scheduler's numbers. This visits each goroutine, but takes no stack. */
    public static SchedulerMetrics metrics(Scheduler scheduler) {
        return SchedulerMetrics.of(scheduler.core);
    }

    /** For people: lock cycles, the goroutines with equal stacks grouped, and the non-daemon threads. */
    public static String dump() {
        Jdk.require();
        return Dump.text();
    }

    /** The goroutines by number, without those from {@code go} that have not started. */
    public static List<GoroutineInfo> goroutines() {
        Jdk.require();
        return Dump.take().started().stream().map(GoroutineInfo::of).toList();
    }

    /**
     * A report, with stacks, of each cycle of goroutines and platform threads that wait for each other's monitors,
     * exclusive JDK locks or {@link Mutex}es. A wait with a time-out is in no cycle.
     */
    public static List<String> deadlocks() {
        Jdk.require();
        return LockCycles.find().stream().map(LockCycles.Cycle::text).toList();
    }

    /**
     * Runs a full garbage collection, and returns the waiting goroutines that nothing could ever wake. The collection
     * takes them, without running their {@code finally} blocks, so each is reported once. Under an agent the JVM may
     * hold on to some leaked goroutines, which are then missed.
     *
     * @throws IllegalStateException if the JVM ignores {@code System.gc()}
     */
    public static List<GoroutineInfo> leaks() {
        Jdk.require();
        return Leaks.collect().stream().map(GoroutineInfo::of).toList();
    }

    /** Writes how many goroutines have each stack. */
    public static void writeGoroutineProfile(Path file) throws IOException {
        Jdk.require();
        Files.write(file, Pprof.goroutines(Dump.take()));
    }

    /**
     * Starts to sample the Java code that any thread runs.
     *
     * @throws IllegalStateException if the JVM lacks the module {@code jdk.jfr}
     */
    public static Profile startCpuProfile(Path file) throws IOException {
        return new Profile(file, Profiler::cpu);
    }

    /** Starts to sample where goroutines wait, other than in sleeps and for sockets. */
    public static Profile startBlockProfile(Path file) throws IOException {
        return new Profile(file, Profiler::block);
    }

    /** Starts to sample where goroutines wait for monitors, JDK locks and {@link Mutex}es. */
    public static Profile startMutexProfile(Path file) throws IOException {
        return new Profile(file, Profiler::mutex);
    }

    /** A profile that is being recorded. If it is still open when the JVM exits, a shutdown hook closes it. */
    public static final class Profile implements Closeable {
        private final ProfileFile recording;

        private Profile(Path file, ProfileFile.Source source) throws IOException {
            Jdk.require();
            recording = ProfileFile.start(file, source);
        }

        /** Stops, and writes the file. Closing again does nothing. */
        @Override
        public void close() throws IOException {
            recording.close();
        }
    }
}
