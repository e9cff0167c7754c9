package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.ThreadTracking;
import io.runnext.internal.scheduler.Fiber;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Every goroutine of the JVM. The world does not stop: each is seen at its own moment.
 *
 * @param started by number
 * @param unstarted how many more are queued, and have no stack yet
 */
public record Dump(List<Sighting> started, long unstarted) {
    public static Dump take() {
        return Population.examine(fibers -> {
            long unstarted = Population.unstarted(Population.schedulers(), fibers);
            var camera = new Sighting.Camera();
            List<Sighting> started = new ArrayList<>(fibers.size());
            for (Fiber fiber : fibers) {
                Sighting seen = camera.take(fiber);
                if (seen != null) started.add(seen);
            }
            started.sort(Comparator.comparingLong(Sighting::id));
            return new Dump(started, unstarted);
        });
    }

    /** Lock cycles, then the goroutines, then the threads that keep the JVM alive. */
    public static String text() {
        Dump dump = take();
        var out = new StringBuilder("goroutine dump: ")
                .append(DumpText.goroutines(dump.started.size() + dump.unstarted))
                .append('\n');
        for (LockCycles.Cycle cycle : LockCycles.find()) out.append('\n').append(cycle.text());
        out.append(DumpText.groups(dump.started));
        if (dump.unstarted > 0) {
            out.append('\n').append(DumpText.goroutines(dump.unstarted)).append(" [runnable, not started]\n");
        }
        for (Thread thread : ThreadTracking.platformThreads()) {
            if (!thread.isDaemon()) out.append(DumpText.thread(thread));
        }
        return out.toString();
    }
}
