package io.runnext.internal.diagnostics.profile;

import io.runnext.internal.diagnostics.inspect.Activity;
import io.runnext.internal.diagnostics.inspect.Population;
import io.runnext.internal.diagnostics.inspect.Sighting;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import io.runnext.internal.scheduler.ParkingLock;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.support.Errand;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Samples where goroutines wait. Sampling, unlike a hook in our own primitives, also sees monitors, the JDK's locks and
 * waits that never end, and adds nothing to a switch.
 *
 * <p>Each round charges the time since the last one to the goroutines that wait now. It takes the stacks of a random
 * few, which stand for the rest. The sampler's thread alone uses the plain fields until {@code sampling} ends.
 */
final class WaitProfiler implements Profiler {
    private static final long PERIOD_NANOS = 10_000_000;
    private static final int STACKS_PER_ROUND = 16;

    /** The pause grows with the goroutines, so that looking through them takes a small share of one core. */
    private static final long PAUSE_PER_GOROUTINE_NANOS = 1_000;

    private final boolean locksOnly;
    private final Pprof profile = new Pprof(
            PERIOD_NANOS, new Pprof.Measure("contentions", "count"), new Pprof.Measure("delay", "nanoseconds"));
    private final Sighting.Camera camera = new Sighting.Camera();
    private final long start = System.nanoTime();
    private final Errand<Long> sampling;
    private volatile boolean stopped;
    private long lastRound = start;

    WaitProfiler(boolean locksOnly) {
        this.locksOnly = locksOnly;
        sampling = new Errand<>("runnext-profiler", this::sample);
    }

    @Override
    public byte[] finish() throws IOException {
        stopped = true;
        return profile.encode(sampling.join());
    }

    /** Returns the time that the samples cover. */
    private long sample() {
        for (long pause = PERIOD_NANOS; !stopped; ) {
            // At random, so as not to keep step with a program's own timers.
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(pause / 2, pause * 3 / 2));
            try {
                pause = PERIOD_NANOS + PAUSE_PER_GOROUTINE_NANOS * Population.examine(this::round);
            } catch (OutOfMemoryError _) {
                // The samples so far stay, and the next round may find room.
            }
        }
        return lastRound - start;
    }

    /** Returns how many goroutines there are. */
    private int round(List<Fiber> fibers) {
        long now = System.nanoTime();
        long elapsed = now - lastRound;
        boolean first = lastRound == start;
        lastRound = now;
        int total = fibers.size();
        fibers.removeIf(fiber -> !counts(fiber));
        int chosen = Math.min(fibers.size(), STACKS_PER_ROUND);
        for (int i = 0; i < chosen; i++) {
            Collections.swap(fibers, i, ThreadLocalRandom.current().nextInt(i, fibers.size()));
            Sighting seen = camera.take(fibers.get(i));
            if (seen == null || seen.state() != GoroutineState.WAITING || isIdling(seen.reason())) continue;
            double weight = (double) fibers.size() / chosen;
            boolean fresh = first || (!seen.pinned() && seen.waitedNanos() < elapsed);
            profile.add(seen.stack(), fresh ? Math.round(weight) : 0, (long) (weight * elapsed));
        }
        return total;
    }

    private boolean counts(Fiber fiber) {
        if (Activity.state(fiber) != GoroutineState.WAITING) return false;
        String reason = Activity.reason(fiber);
        if (!locksOnly) return !isIdling(reason);
        return reason.equals(Activity.MONITOR) || isLock(LockSupport.getBlocker(fiber.thread()));
    }

    private static boolean isLock(@Nullable Object blocker) {
        if (blocker == null) return false;
        String type = blocker.getClass().getName();
        return blocker instanceof ParkingLock
                || (type.startsWith("java.util.concurrent.locks.") && !type.endsWith("ConditionObject"));
    }

    /** As in Go, sleeping and waiting for a socket are not blocking. */
    private static boolean isIdling(String reason) {
        return reason.equals(WaitReason.SLEEP.label()) || reason.equals(WaitReason.IO.label());
    }
}
