package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a batch of long computations from turning into a thread each.
 *
 * <p>A machine whose processor was retaken runs on, <i>detached</i>. When as many of those compute as the cap allows,
 * the throttle closes: goroutines that have not started are set aside, while woken ones still run. At twice the cap,
 * computing machines keep their processors. While work is held up and no detached machine finishes, the cap rises, so
 * nothing waits for ever behind endless loops. Work that was set aside is let in from both ends, so that a newcomer
 * need not wait for a whole batch.
 *
 * <p><b>Ownership.</b> Sysmon alone keeps the detached list and the cap, and writes {@code closed} and {@code crowded}. The lock guards the
 * deferred tasks.
 */
final class Throttle {
    private static final int CAP_PER_PROCESSOR = 4;

    /** The cap rises when each computing machine has had about this much more processor time without finishing. */
    private static final long PATIENCE_NANOS = 4_000_000;

    private static final long SHORTEST_PATIENCE_NANOS = 20_000_000;
    private static final int PROBES_PER_PASS = 64;

    private final SchedulerCore scheduler;
    private final List<RunWatch> detached = new ArrayList<>();
    private int computing;
    private volatile boolean crowded;
    private int raise;
    private int cursor;
    private long progressAt;
    private boolean refusedRetake;
    private volatile boolean closed;

    private final SpinLock lock = new SpinLock();
    private final ArrayDeque<Task> deferred = new ArrayDeque<>();
    private volatile int deferredCount;
    private boolean fromNewest;

    Throttle(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    int deferredCount() {
        return deferredCount;
    }

    /** Whether detached machines compete for the cores. */
    boolean isCrowded() {
        return crowded;
    }

    /** Whether tasks that were set aside may run now. */
    boolean hasAdmittedWork() {
        return deferredCount > 0 && !isClosed();
    }

    /** Sets the task aside if it has not started and the throttle is closed. */
    boolean defers(Task task) {
        return isClosed() && !(task instanceof Fiber fiber && fiber.started) && defer(task);
    }

    @Nullable
    Task pollDeferred() {
        if (!hasAdmittedWork()) return null;
        lock.lock();
        fromNewest = !fromNewest;
        Task task = fromNewest ? deferred.pollLast() : deferred.pollFirst();
        deferredCount = deferred.size();
        lock.unlock();
        return task;
    }

    /** A scheduler that has ended holds nothing back, whatever sysmon writes meanwhile. */
    private boolean isClosed() {
        return closed && !scheduler.isTerminated();
    }

    /** Sysmon only. Whether one more computing machine may lose its processor. */
    boolean allowsRetake() {
        refusedRetake |= computing >= 2 * cap();
        return computing < 2 * cap();
    }

    /** Sysmon only. */
    void detach(RunWatch watch) {
        if (!watch.listed) detached.add(watch);
        watch.listed = true;
    }

    /** Sysmon only. Follows the detached machines, and returns whether any of them computes. */
    boolean review(long now) {
        int before = computing;
        boolean progress = followDetached(now);
        int processors = Math.max(scheduler.processors.all().length, 1);
        if (progress) raise = Math.clamp(computing - CAP_PER_PROCESSOR * processors, 0, raise);
        boolean heldUp = (closed && deferredCount > 0) || refusedRetake;
        if (progress || !heldUp || before == 0) {
            progressAt = now;
        } else if (now - progressAt > Math.max(SHORTEST_PATIENCE_NANOS, PATIENCE_NANOS * computing / processors)) {
            raise += processors;
            progressAt = now;
        }
        refusedRetake = false;
        if (closed != computing >= cap()) closed = !closed;
        if (crowded != computing > 0) crowded = !crowded;
        return crowded;
    }

    /**
     * Returns whether a computing machine has finished. Blocking does not count: machines that are short of cores seem
     * to block time and again, and would keep the cap from rising.
     */
    private boolean followDetached(long now) {
        boolean progress = false;
        int size = detached.size();
        cursor = cursor + PROBES_PER_PASS < size ? cursor + PROBES_PER_PASS : 0;
        computing = 0;
        for (int i = size - 1; i >= 0; i--) {
            RunWatch watch = detached.get(i);
            boolean wasComputing = watch.isComputing();
            boolean stillDetached = watch.isDetached();
            // The machine checks for a revocation after pushing, but a push to the ring has no fence of its own.
            Processor lost = watch.machine.held;
            if (stillDetached && lost != null && lost.revoked && !lost.queue.isEmpty()) scheduler.evacuate(lost);
            if (!stillDetached) {
                watch.listed = false;
                detached.set(i, detached.getLast());
                detached.removeLast();
            } else if (wasComputing || (i >= cursor && i < cursor + PROBES_PER_PASS)) {
                scheduler.sysmon.pursue(watch, now);
            }
            if (stillDetached && watch.isComputing()) computing++;
            progress |= wasComputing && !stillDetached;
        }
        return progress;
    }

    private int cap() {
        return CAP_PER_PROCESSOR * scheduler.processors.all().length + raise;
    }

    private boolean defer(Task task) {
        lock.lock();
        try {
            deferred.addLast(task);
            deferredCount = deferred.size();
            return true;
        } catch (OutOfMemoryError e) {
            deferred.pollLast(); // the deque stores first and grows afterwards
            return false;
        } finally {
            lock.unlock();
        }
    }
}
