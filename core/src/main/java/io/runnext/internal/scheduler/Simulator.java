package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Monitors;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.timer.Timer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes the choices of a scheduler that has one processor, one machine and no sysmon. The machine's {@code attention}
 * stays set, so every dispatch and every safe point takes its slow path, and comes here. The next task is drawn from
 * all that are runnable, and the clock jumps when none is.
 *
 * <p><b>Ownership.</b> The machine and its goroutines, which are one thread to the hardware, use the plain fields. The
 * thread that made the simulator controls it: the machine pauses by writing {@code verdict}, and the controller lets it
 * go on by clearing that.
 */
public final class Simulator implements Observer {
    /** Why the machine has paused. */
    public enum Verdict {
        FINISHED,
        /** A goroutine threw, or the controller asked. */
        HALTED,
        DEADLOCK,
        LEAK
    }

    /** In real time: how long a thread outside has to wake a goroutine, before all are declared stuck. */
    private static final long GRACE_NANOS = 250_000_000;

    /** In real time: how long sockets have to become ready, before the clock jumps. */
    private static final long SOCKET_GRACE_NANOS = 10_000_000;

    private static final long PAUSE_NANOS = 200_000;

    /** Goroutines that are still busy this many switches after the end have leaked. */
    private static final int MOST_STEPS_AFTER_END = 1_000_000;

    /** A seed yields at one safe point in so many. Some bugs need many switches, and others long runs. */
    private static final int[] YIELD_ODDS = {2, 2, 4, 16};

    private static final int IDLE = 1;

    final VirtualClock clock;

    private final SchedulerCore scheduler;
    private final Thread controller = Thread.currentThread();
    private final Comparator<Task> byId = Comparator.comparingLong(Task::id);
    private final SplittableRandom choices;
    private final SplittableRandom forUser;
    private final int yieldOdds;
    private final List<Task> runnable = new ArrayList<>();
    private final List<Task> arrivals = new ArrayList<>();
    private final List<Thread> atMonitors = new ArrayList<>();
    private final WaitQueue awaitingIdle = new WaitQueue();
    private boolean ended;
    private boolean unwinding;
    private int stepsAfterEnd;
    private long idleSince = -1;
    private volatile @Nullable Throwable failure;
    private volatile boolean haltWanted;
    private volatile @Nullable Verdict verdict;

    /** Takes over a scheduler that has not started. */
    public Simulator(SchedulerCore scheduler, long seed) {
        this.scheduler = scheduler;
        this.clock = new VirtualClock(scheduler);
        this.choices = new SplittableRandom(seed);
        this.forUser = choices.split();
        this.yieldOdds = YIELD_ODDS[choices.nextInt(YIELD_ODDS.length)];
        scheduler.simulator = this;
        scheduler.addObserver(this);
    }

    /** The simulator that runs the caller, if any. */
    public static @Nullable Simulator current() {
        Machine machine = Machine.current();
        return machine == null ? null : machine.scheduler.simulator;
    }

    /** Nanoseconds of virtual time since the start. */
    public long now() {
        return clock.now();
    }

    /** A choice from zero up to but not including the bound. */
    public int choose(int bound) {
        return choices.nextInt(bound);
    }

    /** A stream of its own, so that drawing from it leaves the schedule as it is. */
    public SplittableRandom userRandom() {
        return forUser;
    }

    /** The first goroutine calls this last. The clock stands still from now on. */
    public void end() {
        ended = true;
    }

    /** Halts the simulation at the next switch, unless it has failed already. */
    public void fail(Throwable thrown) {
        if (unwinding || failure != null) return;
        failure = thrown;
        haltWanted = true;
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    /** Parks the calling goroutine until no other can run. The clock does not move meanwhile. */
    public void awaitIdle() throws InterruptedException {
        var self = new Waiter(null);
        awaitingIdle.add(self);
        self.await(WaitReason.JOIN);
        awaitingIdle.remove(self);
        if (Thread.interrupted()) throw new InterruptedException();
    }

    /** Controller only. */
    public void start(Goroutine first) {
        if (!scheduler.spawn(first) || !scheduler.machines.startNext()) {
            throw new IllegalStateException("the simulation could not start a thread");
        }
    }

    /** Controller only. Returns null if the machine does not pause in time, or if the caller is interrupted. */
    public @Nullable Verdict awaitVerdict(long nanos) {
        long deadline = Timer.deadlineAfter(SchedulerCore.realTime(), nanos);
        while (verdict == null && !controller.isInterrupted() && SchedulerCore.realTime() < deadline) {
            LockSupport.parkNanos(GRACE_NANOS);
        }
        return verdict;
    }

    /** Controller only. */
    public void halt() {
        haltWanted = true;
    }

    /** Controller only, after a verdict. Interrupts all goroutines and lets them run until none can. */
    public void unwind() {
        for (Fiber fiber : scheduler.fibers.snapshot()) {
            if (fiber.id != 0) fiber.thread.interrupt();
        }
        ended = true;
        unwinding = true;
        stepsAfterEnd = 0;
        haltWanted = false;
        verdict = null;
        scheduler.machines.snapshot().forEach(LockSupport::unpark);
    }

    /** Controller only. Timers are dropped, since their times mean nothing to the successor. */
    public void terminate() {
        for (Processor processor : scheduler.processors.all()) {
            while (processor.timers.pollDue(Timer.NEVER) != null) {}
        }
        scheduler.terminate();
        scheduler.machines.snapshot().forEach(LockSupport::unpark);
        if (scheduler.network.poller() != null) scheduler.start(); // sysmon closes the poller after the machine's end
    }

    @Override
    public void starting(Machine machine, Fiber worker, Goroutine goroutine) {
        worker.thread.setUncaughtExceptionHandler((_, thrown) -> fail(thrown));
    }

    @Override
    public void stopped(Machine machine, Fiber fiber, Stop how) {
        if (how == Stop.BLOCKED && VirtualThreads.waitsAtMonitor(fiber.thread)) atMonitors.add(fiber.thread);
    }

    /** At the start of a runnext operation. */
    void atSafePoint(Machine machine) {
        if (Thread.currentThread() != machine && choose(yieldOdds) == 0) {
            SafePoint.yieldAs(machine, Machine.YIELD_PLAIN);
        }
    }

    /** On the carrier. Waits for the next task, and returns null once the scheduler has ended. */
    @Nullable
    Task next(Machine machine, Processor own) {
        if (!machine.attention) machine.attention = true;
        while (!own.revoked) {
            if (verdict != null) {
                pause();
                continue;
            }
            gather(machine, own);
            if (haltWanted) announce(Verdict.HALTED);
            else if (runnable.isEmpty()) idle(own);
            else if (ended && ++stepsAfterEnd > MOST_STEPS_AFTER_END) announce(Verdict.LEAK);
            else return draw();
        }
        return null;
    }

    /** Empties the scheduler's queues. The JVM frees a monitor's waiters in no fixed order, so arrivals are sorted. */
    private void gather(Machine machine, Processor own) {
        if (!atMonitors.isEmpty()) Monitors.awaitHandOffs(atMonitors);
        machine.intake.fireTimers(own.timers, clock.now());
        if (scheduler.network.hasWaiters()) machine.intake.pollNetwork();
        for (Task task; (task = pollAny(own.queue)) != null; ) arrivals.add(task);
        own.queue.forgetTaken();
        arrivals.sort(byId);
        runnable.addAll(arrivals);
        arrivals.clear();
    }

    private @Nullable Task pollAny(RunQueue queue) {
        Task task = queue.pollNext();
        if (task == null) task = queue.poll();
        if (task == null) task = scheduler.global.poll();
        return task != null ? task : scheduler.rescued.poll();
    }

    private Task draw() {
        idleSince = -1;
        int index = choose(runnable.size());
        Task task = runnable.set(index, runnable.getLast());
        runnable.removeLast();
        if (task instanceof Fiber fiber) atMonitors.remove(fiber.thread);
        return task;
    }

    private void idle(Processor own) {
        Waiter waiter = awaitingIdle.claimFirst();
        long nextTimer = own.timers.earliest();
        boolean atSockets = scheduler.network.hasWaiters();
        if (waiter != null) {
            waiter.wake(IDLE);
        } else if (ended) {
            if (scheduler.machines.liveCount(true) == 0) announce(Verdict.FINISHED);
            else if (unwinding || hasIdled(GRACE_NANOS)) announce(Verdict.LEAK);
        } else if (nextTimer == Timer.NEVER) {
            if (hasIdled(atSockets ? Timer.NEVER : GRACE_NANOS)) announce(Verdict.DEADLOCK);
        } else if (!atSockets || hasIdled(SOCKET_GRACE_NANOS)) {
            if (!clock.tryAdvanceTo(nextTimer)) pause();
        }
    }

    /** Pauses briefly unless nothing has run for that much real time. */
    private boolean hasIdled(long nanos) {
        long now = SchedulerCore.realTime();
        if (idleSince < 0) idleSince = now;
        if (now - idleSince >= nanos) return true;
        pause();
        return false;
    }

    private void announce(Verdict reached) {
        verdict = reached;
        LockSupport.unpark(controller);
    }

    /** Threads outside queue their work without waking this machine, so it looks again soon. */
    private static void pause() {
        Thread.interrupted(); // a stray interrupt would make every park return at once
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
