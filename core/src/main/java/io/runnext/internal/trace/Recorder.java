package io.runnext.internal.trace;

import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.jdk.Wrapper;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.Goroutine;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Observer;
import io.runnext.internal.scheduler.Preload;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.scheduler.Task;
import io.runnext.internal.support.SpinLock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Logs what a scheduler does, from {@link #attach} until {@link #detach} or an overflow. Each machine writes a log of
 * its own, and all other threads share one.
 *
 * <p><b>Ownership.</b> The lock guards the shared log and the list of new cursors. It is taken inside the processor
 * table's lock and outside the pool's.
 */
final class Recorder implements Observer {
    static {
        Preload.classes(
                Chunk.class,
                ChunkPool.class,
                Cursor.class,
                Entry.class,
                MachineLog.class,
                Origins.class,
                Reasons.class,
                Wrapper.class,
                InternalError.class,
                Map.class,
                Throwable.class);
    }

    final ChunkPool pool = new ChunkPool();

    private final SchedulerCore scheduler;
    private final Origins origins;
    private final SpinLock lock = new SpinLock();
    private final EventLog shared = new EventLog(pool);
    private final List<Cursor> newCursors = new ArrayList<>();

    /** Stands in for a log that could not be allocated, which is an overflow. Nobody reads it. */
    private final MachineLog unread = new MachineLog(this, pool);

    Recorder(SchedulerCore scheduler, Origins origins) {
        this.scheduler = scheduler;
        this.origins = origins;
        newCursors.add(new Cursor(null, shared.chunk(), pool));
    }

    void attach() {
        scheduler.addObserver(this);
    }

    void detach() {
        scheduler.removeObserver(this);
        for (Machine machine : scheduler.machines.snapshot()) {
            if (machine.attachment instanceof MachineLog log && log.recorder == this) machine.attachment = null;
        }
    }

    /** Moves a cursor for each log that has appeared since the last call to the list. */
    void takeNewCursors(List<Cursor> target) {
        lock.lock();
        try {
            target.addAll(newCursors);
            newCursors.clear();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void created(Task task) {
        Thread thread = task instanceof Fiber fiber ? fiber.thread() : null;
        int origin = origins.numberOf(thread != null ? thread : ((Goroutine) task).body());
        String name = thread != null ? thread.getName() : "";
        MachineLog log = callersLog();
        if (log != null) {
            log.created(task.id(), origin, name);
            return;
        }
        share(Entry.of(Entry.CREATED, origin, task.id()), null);
        if (!name.isEmpty()) share(Entry.of(Entry.NAMED, 0, task.id()), name);
    }

    @Override
    public void woken(Fiber fiber) {
        MachineLog log = callersLog();
        if (log != null) log.woken(fiber);
        else share(Entry.of(Entry.WOKEN, 0, fiber.id()), null);
    }

    @Override
    public void starting(Machine machine, Fiber worker, Goroutine goroutine) {
        worker.tracedRuns++;
        logOf(machine, null).started(machine, worker.id(), 0);
    }

    @Override
    public void resuming(Machine machine, Fiber fiber) {
        // Otherwise it is an idle worker, or was queued twice and will not run.
        if (fiber.id() == 0 || !VirtualThreads.isRunnable(fiber.thread())) return;
        logOf(machine, null).started(machine, fiber.id(), fiber.tracedRuns++);
    }

    @Override
    public void finished(Machine machine, Fiber worker, String name) {
        logOf(machine, worker).stopped(Entry.ENDED, name);
    }

    @Override
    public void stopped(Machine machine, Fiber fiber, Stop how) {
        MachineLog log = logOf(machine, fiber);
        if (!log.isRunning()) return;
        if (how == Stop.BLOCKED) log.blocked(fiber);
        else if (how == Stop.PREEMPTED)
            log.stopped(Entry.PREEMPTED, fiber.thread().getName());
        else
            log.stopped(
                    how == Stop.YIELDED ? Entry.YIELDED : Entry.ENDED,
                    fiber.thread().getName());
    }

    @Override
    public void processorAcquired(Machine machine, Processor processor) {
        Fiber backFromBlockingCall = machine.running();
        if (backFromBlockingCall == null) return; // the next start names the processor
        MachineLog log = logOf(machine, backFromBlockingCall);
        log.appendTime(SchedulerCore.realTime());
        log.append(MachineLog.startEntry(backFromBlockingCall.id(), processor));
    }

    @Override
    public void processorReleased(Machine machine, Processor processor) {
        logOf(machine, machine.running()).released(machine);
    }

    @Override
    public void processorRevoked(Machine machine, Processor processor) {
        share(Entry.of(Entry.RELEASED, 0, machine.id()), null);
    }

    @Override
    public void resized(int processors) {
        share(Entry.of(Entry.RESIZED, 0, processors), null);
    }

    /** Logs an entry from any thread. */
    void share(long entry, @Nullable Object note) {
        lock.lock();
        shared.appendTime(SchedulerCore.realTime());
        shared.append(entry, note);
        lock.unlock();
    }

    private @Nullable MachineLog callersLog() {
        Machine machine = Machine.current();
        return machine != null && machine.scheduler() == scheduler ? logOf(machine, machine.running()) : null;
    }

    /** {@code mounted} is the fiber whose run the event belongs to, which may have begun before the trace. */
    private MachineLog logOf(Machine machine, @Nullable Fiber mounted) {
        return machine.attachment instanceof MachineLog log && log.recorder == this ? log : open(machine, mounted);
    }

    private MachineLog open(Machine machine, @Nullable Fiber mounted) {
        MachineLog log;
        try {
            log = new MachineLog(this, pool);
            enlist(new Cursor(machine, log.chunk(), pool));
        } catch (OutOfMemoryError e) {
            pool.overflow(SchedulerCore.realTime());
            return unread;
        }
        machine.attachment = log;
        if (mounted != null && mounted.id() != 0) log.started(machine, mounted.id(), 0);
        return log;
    }

    private void enlist(Cursor cursor) {
        lock.lock();
        try {
            newCursors.add(cursor);
        } finally {
            lock.unlock();
        }
    }
}
