package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.jdk.SchedulerPool;
import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.timer.Timer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One scheduler: its parts, and the ways in which tasks and timers enter it.
 *
 * <p>When it has ended, whatever still arrives goes to its successor. A pusher queues first and then looks at
 * {@code terminated}, while {@link #terminate} does the reverse, so one of them forwards the task.
 */
public final class SchedulerCore {
    public static final int MOST_PROCESSORS = 4096;

    private static final long ORIGIN = System.nanoTime();

    public final FiberRegistry fibers = new FiberRegistry(this);
    public final Network network = new Network(this);
    public final MachinePool machines;

    final ThreadGroup threadGroup = Thread.currentThread().getThreadGroup();
    final GlobalQueue global = new GlobalQueue();

    /** Goroutines that have used up a slice. They run when nothing else can, and in their guaranteed turns. */
    final HogQueue hogs = new HogQueue();

    final RescueList rescued = new RescueList();
    final ProcessorTable processors = new ProcessorTable(this);
    final Cores cores = new Cores(processors);
    final IdleMachines idle = new IdleMachines(this, processors);
    final Throttle throttle = new Throttle(this);
    final JdkPool pool = new JdkPool(this);
    final Sysmon sysmon = new Sysmon(this);
    final WorkerPool workers;
    final Sizing sizing;

    volatile @Nullable Observer observer;

    /** Set before the scheduler starts, if it runs a simulation. */
    @Nullable
    Simulator simulator;

    /** Set when a stack overflow kept a runnable thread from being queued; sysmon then looks for it. */
    volatile boolean submissionLost;

    private final String name;
    private final Supplier<SchedulerCore> successor;
    private volatile boolean closing;
    private volatile boolean terminated;

    /** With zero processors, their number follows the JVM's processor count. Call {@link #start} next. */
    public SchedulerCore(String name, int maxProcs, int maxThreads, Supplier<SchedulerCore> successor) {
        this.name = name;
        this.successor = successor;
        this.machines = new MachinePool(this, maxThreads);
        this.workers = new WorkerPool(this);
        this.sizing = new Sizing(this, maxProcs);
    }

    public void start() {
        sysmon.start();
    }

    public String name() {
        return name;
    }

    /** Nanoseconds since runnext was loaded. */
    public static long realTime() {
        return System.nanoTime() - ORIGIN;
    }

    /** The clock of this scheduler's timers. */
    public long now() {
        return simulator == null ? realTime() : simulator.now();
    }

    /** Queues a new goroutine. Returns false if the scheduler is closed, or closing and the caller is not one of its. */
    public boolean spawn(Goroutine goroutine) {
        Machine machine = Machine.current();
        if (machine == null || machine.scheduler != this) return spawnFromOutside(goroutine, machine);
        if (terminated) return false;
        identify(goroutine, machine);
        machine.counters.spawned++; // before it can finish, so that close never sees a false zero
        try {
            machine.intake.push(goroutine);
        } catch (OutOfMemoryError e) {
            machine.counters.finished++;
            throw e;
        }
        return true;
    }

    private boolean spawnFromOutside(Goroutine goroutine, @Nullable Machine machine) {
        machines.spawnedElsewhere(); // we count and then read closing; close does the reverse
        boolean queued = false;
        try {
            if (closing) return false;
            identify(goroutine, machine);
            pushGlobal(goroutine);
            queued = true;
            return true;
        } finally {
            if (!queued) machines.finishedElsewhere();
        }
    }

    /** An unstarted thread that this scheduler will run, and never reuse. */
    public Thread newThread(Runnable body) {
        return VirtualThreads.create(pool, true, body);
    }

    /** Takes on a thread from the {@code Thread} API as it starts. */
    void startThread(Thread thread) {
        SchedulerCore home = live();
        Machine machine = Machine.current();
        var fiber = new Fiber(thread, home, false);
        home.fibers.add(fiber, machine != null ? machine.id : 0);
        home.identify(fiber, machine);
        if (machine != null && machine.scheduler == home) machine.counters.threadsStarted++;
        else home.machines.threadStartedElsewhere();
        home.enqueue(fiber);
    }

    private void identify(Task task, @Nullable Machine machine) {
        task.id = machine != null ? machine.ids.next() : GoroutineIds.single();
        Fiber parent = machine != null ? machine.running : null;
        if (parent != null) task.parentId = parent.id;
        Observer listener = observer;
        if (listener != null) listener.created(task);
    }

    /** Queues a fiber that the JDK or a waker has made runnable. It never throws. */
    void ready(Fiber fiber) {
        Observer listener = observer;
        if (listener != null) listener.woken(fiber);
        enqueue(fiber);
    }

    private void enqueue(Fiber fiber) {
        Machine machine = Machine.current();
        try {
            if (machine != null && machine.scheduler == this) machine.intake.push(fiber);
            else if (terminated) successor.get().enqueue(fiber);
            else pushGlobal(fiber);
        } catch (OutOfMemoryError e) {
            live().rescued.add(fiber);
            live().sysmon.alert();
        }
    }

    /** Changes nothing if it runs out of memory. */
    void pushGlobal(Task task) {
        task.readyStamp = LatencyHistogram.stamp(now());
        global.push(task);
        sharedWorkAdded();
    }

    void requeuePreempted(Fiber fiber) {
        if (fiber.usedNanos >= Sysmon.SLICE_NANOS) hogs.push(fiber);
        else global.push(fiber);
        sharedWorkAdded();
    }

    void overflow(RunQueue full) {
        global.takeOverflow(full);
        sharedWorkAdded();
    }

    /** Moves a revoked processor's tasks to the global queue. Anyone may call it, at any time. */
    void evacuate(Processor revoked) {
        RunQueue queue = revoked.queue;
        for (Task task; (task = queue.pollNext()) != null || (task = queue.poll()) != null; ) requeue(task);
        sharedWorkAdded();
    }

    /** Puts a task that exists nowhere else on the global queue, waiting for memory if it must. */
    void requeue(Task task) {
        while (true) {
            try {
                global.push(task);
                return;
            } catch (OutOfMemoryError e) {
                Carriers.doze(1_000_000);
            }
        }
    }

    void sharedWorkAdded() {
        if (terminated) forwardQueued();
        else idle.workAdded();
    }

    /** Whether a shared queue holds a task that goes ahead of hogs. */
    boolean hasSharedWork() {
        return !global.isEmpty() || throttle.hasAdmittedWork();
    }

    boolean hasIdleLocalWork() {
        for (Processor processor : processors.all()) {
            if (processor.owner == null && !processor.queue.isEmpty()) return true;
        }
        return false;
    }

    @Nullable
    Task pollShared() {
        Task task = throttle.pollDeferred();
        return task != null ? task : global.poll();
    }

    /** Adds a timer that is in no wheel, with times from {@link #now}. Any thread may call it. */
    public void addTimer(Timer timer, long now, long deadline) {
        addTimer(timer, now, deadline, false);
    }

    /** {@code parking} says that the caller's machine is about to look for its next task. */
    void addTimer(Timer timer, long now, long deadline, boolean parking) {
        Machine machine = Machine.current();
        Processor own = machine != null && machine.scheduler == this ? machine.held : null;
        if (own != null && own.timers.add(timer, now, deadline)) {
            // A machine whose goroutine parks may become the keeper itself, so it waits to see if it finds work.
            if (machine != null && parking && !own.revoked) machine.timerUnannounced = true;
            else idle.timerAdded(own.timers.wakeTime());
            return;
        }
        for (Processor[] all = processors.all(); all.length > 0; all = processors.all()) {
            Processor any = all[(int) (Thread.currentThread().threadId() % all.length)];
            if (any.timers.add(timer, now, deadline)) {
                idle.timerAdded(any.timers.wakeTime());
                return;
            }
        }
        successor.get().addTimer(timer, now, deadline, parking);
    }

    public int maxProcs() {
        return processors.all().length;
    }

    /** Returns the number before. From now on the number no longer follows the JVM's processor count. */
    public int setMaxProcs(int count) {
        checkMaxProcs(count);
        if (simulator != null) throw new IllegalStateException("a simulation always has one processor");
        StackGuard.check();
        return sizing.resize(count, true);
    }

    public static void checkMaxProcs(int count) {
        if (count < 1 || count > MOST_PROCESSORS) {
            throw new IllegalArgumentException("maxProcs must be from 1 to " + MOST_PROCESSORS + ", not " + count);
        }
    }

    /** From now on only this scheduler's own goroutines may spawn. */
    public void beginClosing() {
        closing = true;
    }

    public boolean isTerminated() {
        return terminated;
    }

    /** Lets the machines go. Threads that are still alive, with their timers and socket waits, move to the successor. */
    public void terminate() {
        // Started here, because forwarding may happen on a thread that must not load classes.
        if (machines.liveCount(true) > 0) {
            SchedulerCore _ = successor.get();
        }
        terminated = true;
        for (Processor processor : sizing.removeAll()) {
            if (processor.timers.size() > 0) successor.get().adoptTimers(processor);
        }
        network.stop();
        workers.close();
        pool.shutdown();
        idle.wakeAll();
        sysmon.wake();
    }

    private void adoptTimers(Processor orphaned) {
        processors.adopt(orphaned.timers);
        idle.workAdded();
    }

    private void forwardQueued() {
        for (Task task; (task = pollShared()) != null || (task = hogs.poll()) != null; ) {
            SchedulerCore heir = successor.get();
            if (task instanceof Goroutine) heir.machines.spawnedElsewhere();
            heir.requeue(task);
            heir.sharedWorkAdded();
        }
    }

    /** This scheduler, or its successor once it has ended. */
    public SchedulerCore live() {
        return terminated ? successor.get() : this;
    }

    /** Makes this the scheduler of all virtual threads that platform threads create. */
    public void becomeJdkDefault() {
        // A pool of its own: the JDK starts threads of its default pool on its own carriers when it is on one.
        SchedulerPool forDefault = new JdkPool(this);
        VirtualThreads.replaceDefaultScheduler(forDefault);
    }

    /** Lets every scheduler of the JVM preempt loops. */
    public static void usePreemptor(Preemptor preemptor) {
        Sysmon.preemptor = preemptor;
    }

    /** Adds an observer beside any others, while no processor changes hands. */
    public void addObserver(Observer added) {
        processors.whileStable(() -> observer = ObserverPair.with(observer, added));
    }

    /** Calls that are under way may still reach it afterwards. */
    public void removeObserver(Observer removed) {
        processors.whileStable(() -> observer = ObserverPair.without(observer, removed));
    }

    public List<Processor> processors() {
        return List.of(processors.all());
    }

    /** Drops what thieves left in the queues of idle processors, which have no owner to do it. */
    public void forgetTakenTasks() {
        processors.whileStable(() -> {
            for (Processor processor : processors.all()) {
                if (processor.owner == null) processor.queue.forgetTaken();
            }
        });
    }

    public int idleProcessorCount() {
        return processors.idleCount();
    }

    public int searchingMachineCount() {
        return idle.searchingCount();
    }

    public int sleepingMachineCount() {
        return idle.sleepingCount();
    }

    /** Runnable tasks that are on no processor. */
    public int sharedQueueLength() {
        return global.size() + hogs.size() + throttle.deferredCount();
    }

    /** How often sysmon has taken a processor from a machine. */
    public long retakes() {
        return sysmon.retakes();
    }
}
