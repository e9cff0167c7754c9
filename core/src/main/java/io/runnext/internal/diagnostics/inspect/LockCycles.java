package io.runnext.internal.diagnostics.inspect;

import static java.util.stream.Collectors.toSet;

import io.runnext.internal.jdk.MonitorUse;
import io.runnext.internal.jdk.Stacks;
import io.runnext.internal.jdk.ThreadTracking;
import io.runnext.internal.jdk.ThreadWaits;
import io.runnext.internal.jdk.ThreadWaits.Kind;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.ParkingLock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds goroutines and platform threads that wait for each other's locks, with no time-out. Each waits for one lock
 * with one holder, so following holders either ends or comes round.
 */
public final class LockCycles {
    /** Threads are read one after another, so a cycle counts only if it stays the same for this long. */
    private static final long CONFIRM_NANOS = 20_000_000;

    /** A cycle's thread ids, which tell it from others, and its report. */
    public record Cycle(Set<Long> threadIds, String text) {}

    /** {@code since} tells one wait of a goroutine from the next. */
    private record Wait(Thread thread, Object lock, long holderId, long since) {
        boolean isSame(@Nullable Wait other) {
            return other != null && other.lock == lock && other.holderId == holderId && other.since == since;
        }
    }

    private LockCycles() {}

    public static List<Cycle> find() {
        return Population.examine(fibers -> among(lockWaiters(fibers)));
    }

    /** The threads that could be in a cycle. This is cheap: it takes no stack. */
    static List<Thread> lockWaiters(List<Fiber> fibers) {
        List<Thread> waiters = new ArrayList<>();
        for (Fiber fiber : fibers) {
            if (waitsForLock(fiber.thread()) && Activity.waitsIndefinitely(fiber)) waiters.add(fiber.thread());
        }
        for (Thread thread : ThreadTracking.platformThreads()) {
            if (!(thread instanceof Machine) && waitsForLock(thread)) waiters.add(thread);
        }
        return waiters;
    }

    static List<Cycle> among(List<Thread> waiters) {
        if (waiters.isEmpty()) return List.of();
        List<List<Wait>> suspects = cycles(waits(waiters));
        if (suspects.isEmpty()) return List.of();
        LockSupport.parkNanos(CONFIRM_NANOS);
        return suspects.stream()
                .filter(LockCycles::persists)
                .map(LockCycles::report)
                .toList();
    }

    private static boolean waitsForLock(Thread thread) {
        Kind kind = ThreadWaits.kind(thread);
        return kind == Kind.MONITOR || (kind == Kind.UNTIMED && holderId(LockSupport.getBlocker(thread)) != 0);
    }

    /** Zero unless the blocker is a lock that one thread holds. */
    private static long holderId(@Nullable Object blocker) {
        if (blocker instanceof ParkingLock mutex) return mutex.lockerThreadId();
        Thread owner = blocker instanceof AbstractOwnableSynchronizer lock ? ThreadWaits.owner(lock) : null;
        return owner == null ? 0 : owner.threadId();
    }

    /** By the waiter's thread id. A holder that does not wait itself cannot be in a cycle, so it is not looked for. */
    private static Map<Long, Wait> waits(List<Thread> waiters) {
        var monitorHolders = new IdentityHashMap<Object, Long>();
        var wantedMonitors = new IdentityHashMap<Thread, Object>();
        if (waiters.stream().anyMatch(thread -> ThreadWaits.kind(thread) == Kind.MONITOR)) {
            for (Thread thread : waiters) {
                MonitorUse monitors = ThreadWaits.monitors(thread);
                if (monitors == null) continue;
                for (Object held : monitors.held()) monitorHolders.put(held, thread.threadId());
                if (monitors.wanted() != null) wantedMonitors.put(thread, monitors.wanted());
            }
        }
        Map<Long, Wait> waits = new TreeMap<>();
        for (Thread thread : waiters) {
            Object monitor = wantedMonitors.get(thread);
            Object lock = monitor != null ? monitor : LockSupport.getBlocker(thread);
            if (lock == null || !waitsForLock(thread)) continue;
            long holderId = monitor != null ? monitorHolders.getOrDefault(monitor, 0L) : holderId(lock);
            Fiber fiber = Fiber.of(thread);
            waits.put(thread.threadId(), new Wait(thread, lock, holderId, fiber == null ? 0 : fiber.stoppedAt()));
        }
        return waits;
    }

    private static List<List<Wait>> cycles(Map<Long, Wait> waits) {
        List<List<Wait>> cycles = new ArrayList<>();
        Map<Long, Long> reachedFrom = new HashMap<>();
        for (Long start : waits.keySet()) {
            List<Wait> path = new ArrayList<>();
            Wait at = waits.get(start);
            while (at != null && reachedFrom.putIfAbsent(at.thread.threadId(), start) == null) {
                path.add(at);
                at = waits.get(at.holderId);
            }
            if (at == null) continue;
            Wait again = at;
            List<Wait> cycle = path.stream().dropWhile(wait -> wait != again).toList();
            if (!cycle.isEmpty()) cycles.add(cycle);
        }
        return cycles;
    }

    private static boolean persists(List<Wait> cycle) {
        Map<Long, Wait> now = waits(cycle.stream().map(Wait::thread).toList());
        return cycle.stream().allMatch(wait -> wait.isSame(now.get(wait.thread.threadId())));
    }

    private static Cycle report(List<Wait> cycle) {
        var text = new StringBuilder(
                "deadlock: a cycle of " + cycle.size() + (cycle.size() == 1 ? " lock\n" : " locks\n"));
        for (int i = 0; i < cycle.size(); i++) {
            Wait wait = cycle.get(i);
            boolean mutex = wait.lock instanceof ParkingLock; // it has no owner: any thread may unlock it
            String lock = mutex
                    ? "io.runnext.Mutex@" + Integer.toHexString(System.identityHashCode(wait.lock))
                    : Objects.toIdentityString(wait.lock);
            String holder = name(cycle.get((i + 1) % cycle.size()).thread);
            text.append(name(wait.thread) + " waits for " + lock + (mutex ? ", last locked by " : ", held by "))
                    .append(holder + ":\n")
                    .append(DumpText.frames(Frames.trim(Stacks.of(wait.thread))));
        }
        return new Cycle(cycle.stream().map(wait -> wait.thread.threadId()).collect(toSet()), text.toString());
    }

    private static String name(Thread thread) {
        Fiber fiber = Fiber.of(thread);
        return fiber == null
                ? "thread " + DumpText.quoted(thread.getName())
                : "goroutine " + DumpText.label(fiber.id(), thread.getName());
    }
}
