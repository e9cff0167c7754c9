package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.jdk.Linux;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.netpoll.NetPoller;
import org.jspecify.annotations.Nullable;

/**
 * A platform thread that carries goroutines while it holds a processor.
 *
 * <p><b>Ownership.</b> The machine writes its plain fields, and so does the goroutine mounted on it, which is the same
 * thread to the hardware. A goroutine's reference to its machine goes stale whenever it parks, yields or waits for a
 * monitor. Sysmon and thieves read some plain fields racily, as hints. Fields that others write say so.
 */
public final class Machine extends Thread {
    private static final int GLOBAL_EVERY_TICKS = 61;

    /** Why the mounted fiber yields. They are numbers because storing an enum costs a collector barrier. */
    static final int YIELD_PLAIN = 0;

    static final int YIELD_IDLE = 1;
    static final int YIELD_PREEMPTED = 2;

    final int id;
    final SchedulerCore scheduler;
    final Counters counters = new Counters();
    final GoroutineIds ids = new GoroutineIds();
    final Upkeep upkeep;
    final Intake intake;
    final TimerPrecision precision = new TimerPrecision();
    final Bias.Holder bias = new Bias.Holder();

    /** Sysmon's notes. Only sysmon uses them. */
    final RunWatch watch = new RunWatch(this);

    private final Search search;
    private final Sleep sleep;

    /** Null while the machine has none; it may also have been revoked. */
    @Nullable
    Processor held;

    @Nullable
    Fiber running;

    /** A task that has been taken from the queues, on its way between the carrier and a worker. */
    @Nullable
    Task inHand;

    /** Whether the current run is a hog's, and whether that is its guaranteed turn. */
    boolean runningHog;

    boolean guaranteedTurn;

    /** The kernel's number for this thread, or zero while that is not known. */
    int kernelId;

    /** Counts runnext operations, for {@link Search}. */
    int operations;

    /** A timer has been added, and nobody has been told yet. */
    boolean timerUnannounced;

    int yieldReason;

    /** Anyone sets it, to make the next safe point or dispatch take a closer look. The machine clears it. */
    volatile boolean attention;

    /** Sysmon writes these before {@code attention}: the run that should yield, and how long it has lasted. */
    volatile int preemptRun = -1;

    volatile int preemptAge;

    /** Guarded by {@link IdleMachines}. */
    volatile boolean sleeping;

    @Nullable
    Machine nextSleeper;

    volatile @Nullable NetPoller blockedIn;

    /** The execution trace's log for this machine. Other observers must leave it alone. */
    public volatile @Nullable Object attachment;

    private int run;
    private int siblingRun;
    private boolean searching = true;
    private boolean resubmitted;

    Machine(SchedulerCore scheduler, int id, String name) {
        super(scheduler.threadGroup, null, name, 0, false);
        this.scheduler = scheduler;
        this.id = id;
        this.upkeep = new Upkeep(scheduler);
        this.search = new Search(this, scheduler);
        this.sleep = new Sleep(this, scheduler);
        this.intake = new Intake(this, scheduler, sleep);
        setDaemon(true);
    }

    /** The machine under the caller, if any. */
    public static @Nullable Machine current() {
        return Carriers.current() instanceof Machine machine ? machine : null;
    }

    public int id() {
        return id;
    }

    public SchedulerCore scheduler() {
        return scheduler;
    }

    /** The processor that it really holds. Racy for other threads, as are the next three. */
    public @Nullable Processor processor() {
        Processor processor = held;
        return processor == null || processor.revoked ? null : processor;
    }

    public @Nullable Fiber running() {
        return running;
    }

    public boolean isSearching() {
        return searching && !sleeping;
    }

    public boolean isSleeping() {
        return sleeping;
    }

    /** Counts runs. A run lasts from one dispatch to the next. */
    int currentRun() {
        return run;
    }

    @Override
    public void run() {
        if (Thread.currentThread() != this) throw new WrongThreadException();
        try {
            while (serve()) {}
        } finally {
            sleep.dispose();
            scheduler.machines.exited(this);
        }
    }

    /** Works while it has a processor and tasks, then sleeps. Returns false to retire. */
    private boolean serve() {
        try {
            search.forget();
            run++;
            if (held != null || (!search.standsBack() && acquire(-1))) work();
            if (sleep.holdsEvents()) sleep.pollNetwork();
            release();
            if (scheduler.isTerminated()) {
                scheduler.workers.dismissAll(this);
                return false;
            }
            boolean wasSearching = searching;
            searching = true;
            return sleep.untilNeeded(wasSearching, search.watchNanos());
        } catch (OutOfMemoryError e) {
            intake.endBatch();
            running = null;
            Carriers.doze(1_000_000); // no step loses a task when it fails to allocate, so try again
            return true;
        }
    }

    private void work() {
        while (true) {
            Task task = inHand;
            if (task != null) inHand = null;
            else task = findTask();
            if (task == null) return;
            if (searching) endSearch();
            if (timerUnannounced) announceTimer();
            if (task instanceof Fiber fiber) resume(fiber);
            else start((Goroutine) task);
        }
    }

    /** Returns null when the processor is lost or nothing can be found. */
    private @Nullable Task findTask() {
        for (Processor own = held; own != null && !own.revoked; ) {
            Task task = pollQueued(own, true);
            if (task != null) return task;
            if (own.revoked) break;
            if (intake.fireTimers(own.timers, scheduler.now()) || intake.pollNetwork()) continue;
            if (!search.standsBack() && (searching || scheduler.idle.tryStartSearching())) {
                searching = true;
                if (search.run(own, sleep.wasBrief())) continue;
            }
            return asHog(upkeep.pollHog(), false);
        }
        return null;
    }

    /**
     * The next task in scheduling order from this processor or a shared queue. A worker between goroutines calls this
     * too, and gets null for whatever only a carrier may do.
     */
    @Nullable
    Task pollQueued(Processor own, boolean onCarrier) {
        if (runningHog) runningHog = false;
        Task task = null;
        if (upkeep.countDown() || attention) {
            Simulator simulator = scheduler.simulator;
            if (simulator != null) return onCarrier ? simulator.next(this, own) : null;
            if (!keepUp(own, onCarrier)) return null;
            task = asHog(upkeep.pollOverdueHog(), true);
            if (task != null) return task;
            task = upkeep.pollOverdueGlobal();
        }
        if (task == null && !onCarrier) task = pollSibling(own.queue);
        do {
            if (task == null) task = own.queue.pollNext();
            if (task == null) task = pollForNewSlice(own);
            if (task == null || !scheduler.throttle.defers(task)) return task;
            task = null;
        } while (true);
    }

    /**
     * When a goroutine has woken its parent and ended, one sibling may go first, since it needs no switch. The parent
     * then collects two results each time that it runs. That is worth its wait only while runs are very short.
     */
    @Nullable
    Task pollSibling(RunQueue queue) {
        if (run == siblingRun || !upkeep.areRunsTiny() || !queue.isParentAheadOfChild()) return null;
        siblingRun = run + 1;
        return queue.poll();
    }

    private @Nullable Task pollForNewSlice(Processor own) {
        Task task = ++own.ticks % GLOBAL_EVERY_TICKS == 0 ? scheduler.pollShared() : null;
        if (task == null) task = own.queue.poll();
        if (task == null) task = scheduler.throttle.pollDeferred();
        // A revoked processor hands its share straight back, so it must not ask again.
        while (task == null && !own.revoked && intake.takeGlobalShare(own)) task = own.queue.poll();
        return task;
    }

    /** Returns false if the processor is lost, or if the work needs the carrier and the caller is a worker. */
    private boolean keepUp(Processor own, boolean onCarrier) {
        if (attention) attention = false;
        if (kernelId == 0 && onCarrier && Linux.isLinked()) kernelId = Linux.threadId();
        upkeep.begin(own);
        intake.sampleNext();
        boolean networkDue = sleep.holdsEvents() || upkeep.isNetworkDue();
        if (own.revoked || (!onCarrier && (networkDue || own.timers.earliest() <= upkeep.now()))) {
            upkeep.makeDue();
            return false;
        }
        intake.fireTimers(own.timers, upkeep.now());
        if (networkDue) intake.pollNetwork();
        return true;
    }

    private @Nullable Task asHog(@Nullable Task hog, boolean guaranteed) {
        if (hog != null) {
            runningHog = true;
            guaranteedTurn = guaranteed;
        }
        return hog;
    }

    private void endSearch() {
        searching = false;
        scheduler.idle.stopSearching();
        scheduler.network.machineBusy();
    }

    private void announceTimer() {
        timerUnannounced = false;
        if (held != null) scheduler.idle.timerAdded(held.timers.wakeTime());
    }

    private void start(Goroutine goroutine) {
        inHand = goroutine; // the worker takes it from here; if this worker cannot run, the next one does
        Processor own = held;
        Fiber worker = own == null ? null : scheduler.workers.take(own.workers);
        if (worker == null) {
            try {
                worker = scheduler.workers.create(this);
            } catch (OutOfMemoryError e) {
                scheduler.requeue(goroutine); // behind the goroutines that may free some memory
                inHand = null;
                throw e;
            }
        }
        mount(worker);
    }

    private void resume(Fiber fiber) {
        fiber.started = true;
        beginRun(fiber);
        Observer observer = scheduler.observer;
        if (observer != null) observer.resuming(this, fiber);
        mount(fiber);
    }

    /** Marks the start of a run, for sysmon and the latency histogram. */
    void beginRun(Task task) {
        run++;
        if (task.readyStamp != 0) {
            counters.latencies.record(task.readyStamp, scheduler.now());
            task.readyStamp = 0;
        }
    }

    void mount(Fiber fiber) {
        int used = fiber.usedNanos;
        if (used != 0) fiber.usedNanos = 0;
        running = fiber;
        resubmitted = false;
        try {
            fiber.run();
        } catch (OutOfMemoryError e) {
            // The JDK failed to allocate a timer and left the thread half parked. Waking it early is always allowed.
            resubmitted = VirtualThreads.abortTimedWait(fiber.thread);
        }
        running = null;
        int reason = yieldReason;
        yieldReason = YIELD_PLAIN;
        // Unless it was resubmitted here, another machine may be running the fiber by now.
        boolean ended = !resubmitted && VirtualThreads.isTerminated(fiber.thread);
        Observer observer = scheduler.observer;
        if (observer != null) observer.stopped(this, fiber, stop(fiber, ended, reason));
        if (resubmitted) requeue(fiber, reason, used);
        else if (ended) fiber.scheduler.fibers.ended(fiber, this);
        // It could not run while its stack was being taken, and JdkPool ignores the taker's submission.
        else if (VirtualThreads.hasYielded(fiber.thread)) requeue(fiber, YIELD_PLAIN, 0);
        else fiber.stoppedAt = Math.max(upkeep.now(), scheduler.sysmon.lastPass());
    }

    private Observer.Stop stop(Fiber fiber, boolean ended, int reason) {
        if (ended) return fiber.worker ? Observer.Stop.IDLE : Observer.Stop.ENDED;
        if (!resubmitted) return Observer.Stop.BLOCKED;
        if (reason == YIELD_IDLE) return Observer.Stop.IDLE;
        return reason == YIELD_PREEMPTED ? Observer.Stop.PREEMPTED : Observer.Stop.YIELDED;
    }

    private void requeue(Fiber fiber, int reason, int used) {
        Processor own = held;
        if (reason == YIELD_IDLE) {
            scheduler.workers.put(fiber, own == null ? null : own.workers);
            return;
        }
        try {
            if (reason == YIELD_PREEMPTED) {
                counters.preemptions++;
                fiber.usedNanos = (int) Math.min((long) used + preemptAge, Sysmon.SLICE_NANOS);
                upkeep.afterPreemption();
                scheduler.requeuePreempted(fiber);
            } else if (VirtualThreads.hasYielded(fiber.thread)) {
                scheduler.global.push(fiber);
                // With nothing else to do, this machine takes it straight back, and nobody need wake.
                if (own == null || own.revoked || !own.queue.isEmpty()) scheduler.sharedWorkAdded();
            } else {
                intake.push(fiber); // it was woken while it was parking
            }
        } catch (OutOfMemoryError e) {
            scheduler.rescued.add(fiber);
        }
    }

    /** Whether the JDK is handing back the fiber that has just left this carrier, which {@link #mount} then queues. */
    boolean takesBack(Fiber fiber) {
        if (running != fiber || Thread.currentThread() != this) return false;
        resubmitted = true;
        return true;
    }

    /** Takes an idle processor, if there is one. The machine must hold none. */
    boolean acquire(int preferred) {
        held = scheduler.processors.acquire(this, preferred);
        if (held == null) return false;
        upkeep.makeDue();
        scheduler.sysmon.processorBusy();
        return true;
    }

    /** Gives up the processor, or tidies up after one that was revoked. The caller then calls ensureCovered. */
    void release() {
        Processor own = held;
        if (own == null) return;
        own.queue.forgetTaken();
        if (!scheduler.processors.release(this, own)) {
            scheduler.evacuate(own);
            scheduler.workers.takeOver(own.workers);
        }
        held = null;
    }
}
