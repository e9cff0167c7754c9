package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import io.runnext.internal.timer.TimerWheel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's processors and who holds them. An idle processor may have tasks and timers: searching machines look at
 * every processor, held or not. That is why hand-off, retaking and resizing need no stop of the world.
 *
 * <p><b>Ownership.</b> The lock guards all writes. The array is replaced, never changed, so readers need no lock.
 * Writing {@code idleCount} is the fence between a release and the look for work that follows it.
 */
final class ProcessorTable {
    private final SchedulerCore scheduler;
    private final SpinLock lock = new SpinLock();
    private volatile Processor[] all = {};
    private volatile int idleCount;

    ProcessorTable(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    /** The current processors, by number. The caller must not change the array. */
    Processor[] all() {
        return all;
    }

    int idleCount() {
        return idleCount;
    }

    /** Gives the machine an idle processor: the preferred one, or else one with tasks, or else the first. */
    @Nullable
    Processor acquire(Machine machine, int preferred) {
        if (idleCount == 0) return null;
        lock.lock();
        Processor chosen = preferred >= 0 && preferred < all.length ? all[preferred] : null;
        if (chosen == null || chosen.owner != null) chosen = findIdle();
        if (chosen != null) {
            chosen.owner = machine;
            changeIdleCount(-1);
            Observer observer = scheduler.observer;
            if (observer != null) observer.processorAcquired(machine, chosen);
        }
        lock.unlock();
        return chosen;
    }

    /** Makes the caller's processor idle. Returns false if it has been revoked. */
    boolean release(Machine machine, Processor processor) {
        lock.lock();
        boolean held = !processor.revoked;
        if (held) {
            Observer observer = scheduler.observer;
            if (observer != null) observer.processorReleased(machine, processor);
            processor.owner = null;
            changeIdleCount(1);
        }
        lock.unlock();
        return held;
    }

    /**
     * Replaces a processor that the machine holds by an idle one, which gets its tasks in order. The caller then calls
     * {@link SchedulerCore#evacuate} for any that the machine pushed meanwhile.
     */
    boolean retake(Processor old, Machine machine) {
        var fresh = new Processor(old.id, old.timers);
        fresh.ticks = old.ticks;
        lock.lock();
        try {
            if (old.revoked || old.owner != machine) return false;
            Processor[] replaced = all.clone();
            revoke(old);
            Task next = old.queue.pollNext();
            if (next != null) fresh.queue.pushNext(next);
            while (!fresh.queue.isFull() && (next = old.queue.poll()) != null) fresh.queue.push(next);
            replaced[old.id] = fresh;
            all = replaced;
            changeIdleCount(1);
            return true;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Sets the number of processors, and returns the removed ones for the caller to evacuate. Their timers move to the
     * remaining ones, if any remain.
     */
    Processor[] resize(int count) {
        lock.lock();
        try {
            Processor[] before = all;
            Processor[] after = Arrays.copyOf(before, count);
            Processor[] removed = Arrays.copyOfRange(before, Math.min(count, before.length), before.length);
            for (int id = before.length; id < count; id++) after[id] = new Processor(id, new TimerWheel());
            all = after; // first, so that whoever meets a closed wheel finds an open one
            int idleChange = Math.max(count - before.length, 0);
            for (Processor processor : removed) {
                if (processor.owner == null) idleChange--;
                revoke(processor);
                processor.timers.close();
                if (count > 0) processor.timers.moveTo(after[processor.id % count].timers);
            }
            changeIdleCount(idleChange);
            Observer observer = scheduler.observer;
            if (observer != null && count > 0) observer.resized(count);
            return removed;
        } finally {
            lock.unlock();
        }
    }

    /** Moves a closed wheel's timers here. Only the default scheduler adopts, and it never loses its processors. */
    void adopt(TimerWheel orphans) {
        lock.lock();
        orphans.moveTo(all[0].timers);
        lock.unlock();
    }

    /** When a sleeping machine should next wake for a timer. */
    long timerWakeTime() {
        long first = Timer.NEVER;
        for (Processor processor : all) first = Math.min(first, processor.timers.wakeTime());
        return first;
    }

    /** Runs the action while no processor changes hands. The rules of {@link SpinLock} apply to it. */
    void whileStable(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private void revoke(Processor processor) {
        processor.revoked = true; // before its queue is emptied; a pusher does the reverse
        Machine owner = processor.owner;
        if (owner == null) return;
        owner.attention = true;
        Observer observer = scheduler.observer;
        if (observer != null) observer.processorRevoked(owner, processor);
    }

    private @Nullable Processor findIdle() {
        Processor first = null;
        for (Processor processor : all) {
            if (processor.owner != null) continue;
            if (!processor.queue.isEmpty()) return processor;
            if (first == null) first = processor;
        }
        return first;
    }

    private void changeIdleCount(int change) {
        int before = idleCount;
        idleCount = before + change;
    }
}
