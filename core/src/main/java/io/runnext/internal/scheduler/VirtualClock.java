package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.JdkClock;
import io.runnext.internal.timer.Timer;
import java.util.PriorityQueue;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Simulator}'s time. Only its machine writes it.
 *
 * <p>Most of the JDK's timed waits look at {@code System.nanoTime} when they wake, and wait again if too little has
 * passed. Unless {@link JdkClock} has redirected that, such a wait is <i>paced</i>: it ends at its virtual time like
 * any other, but the clock does not jump there until its real time has come too.
 */
final class VirtualClock {
    /** The JDK has taken a little real time off a delay before we see it. Rounding up restores what was asked for. */
    private static final long PACED_GRAIN_NANOS = 1_000_000;

    private record Paced(Timer timer, long deadline, long realDeadline) implements Comparable<Paced> {
        @Override
        public int compareTo(Paced other) {
            return Long.compare(deadline, other.deadline);
        }
    }

    private final SchedulerCore scheduler;
    private final PriorityQueue<Paced> paced = new PriorityQueue<>();
    private volatile long now;

    VirtualClock(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    long now() {
        return now;
    }

    /** Starts the timer of a JDK wait, for the fiber that has just left the carrier. */
    ScheduledFuture<?> schedule(@Nullable Fiber fiber, Runnable action, long nanos) {
        var timer = new JdkTimer(action);
        long deadline = Timer.deadlineAfter(now, nanos);
        if (fiber == null || fiber.socket != null || !JdkClock.governs(fiber.thread)) {
            deadline = Timer.deadlineAfter(deadline, Math.floorMod(-nanos, PACED_GRAIN_NANOS));
            paced.add(new Paced(timer, deadline, Timer.deadlineAfter(SchedulerCore.realTime(), nanos)));
        }
        scheduler.addTimer(timer, now, deadline);
        return timer;
    }

    /** Returns false if a paced wait needs more real time first. */
    boolean tryAdvanceTo(long time) {
        for (Paced first; (first = paced.peek()) != null && first.deadline <= time; paced.remove()) {
            if (first.timer.isPending() && SchedulerCore.realTime() < first.realDeadline) return false;
        }
        now = Math.max(now, time);
        return true;
    }
}
