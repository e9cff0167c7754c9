package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.timer.Timer;
import io.runnext.internal.timer.TimerWheel;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that holds no processor and so always gets to run. It asks long runs to yield, retakes the processors of
 * those that cannot, starts machines, and covers timers and sockets that every machine is too busy for.
 *
 * <p>It has three paces. It is <i>alert</i> (20 microseconds, backing off to a millisecond) while work waits or sockets
 * are in use, <i>relaxed</i> (10 ms) while machines keep up, and <i>asleep</i> (a second) while all is idle.
 *
 * <p><b>Ordering.</b> Sysmon publishes its pace and wake time and then looks at the scheduler. Others change the
 * scheduler, fence, and then read those. Plain fields are sysmon's own.
 */
final class Sysmon implements Runnable {
    /** How long a goroutine may run while only hogs wait. One that has used this much without stopping is a hog. */
    static final long SLICE_NANOS = 10_000_000;

    /** How long it may run while others wait. */
    private static final long SHORT_SLICE_NANOS = 1_000_000;

    private static final long GUARANTEED_TURN_NANOS = 2_000_000;

    /** How long it may run while a timer is due. */
    private static final long TIMER_SLICE_NANOS = 500_000;

    /** Loops that are armed already yield within this. */
    private static final long ARM_AFTER_NANOS = 200_000;

    private static final long OVERDUE_TIMER_NANOS = 3 * SLICE_NANOS;
    private static final long FASTEST_NANOS = 20_000;
    private static final long ALERT_NANOS = 1_000_000;
    private static final long RELAXED_NANOS = 10_000_000;
    private static final long ASLEEP_NANOS = 1_000_000_000;

    /** How long it stays at a pace after the last reason for it. */
    private static final long LINGER_NANOS = 20_000_000;

    /** The most pressing thing that waits for a processor. */
    private static final int NOBODY = 0;

    private static final int HOGS = 1;
    private static final int OTHERS = 2;
    private static final int TIMER = 3;

    private static final int ALERT = 0;
    private static final int RELAXED = 1;
    private static final int ASLEEP = 2;

    /** Null without the agent. */
    static volatile @Nullable Preemptor preemptor;

    private final SchedulerCore scheduler;
    private final Thread thread;
    private final AtomicInteger pace = new AtomicInteger(RELAXED);
    private final AtomicInteger machinesWanted = new AtomicInteger();
    private final TimerPrecision precision = new TimerPrecision();
    private final YieldDemand demand = new YieldDemand();
    /** Set by goroutines, which may lack the stack to start the set-up themselves. */
    volatile boolean systemCallsWanted;

    private volatile long wakeTime;
    private volatile long lastPass;
    private volatile long retakes;
    private volatile boolean busySeen;
    private volatile boolean processorsRemoved;

    private long delay = RELAXED_NANOS;
    private long alertUntil;
    private long awakeUntil;
    private long nextLook;
    private long quotaCheckedAt;
    private long nextMachineAt;
    private long shortOfMachinesUntil;
    private int firstProcessor;
    private boolean askedInPass;

    Sysmon(SchedulerCore scheduler) {
        this.scheduler = scheduler;
        this.thread = new Thread(scheduler.threadGroup, this, "runnext-sysmon", 0, false);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Sysmon will look at every timer and queue again no later than this. */
    long wakeTime() {
        return wakeTime;
    }

    /** A coarse clock. */
    long lastPass() {
        return lastPass;
    }

    long retakes() {
        return retakes;
    }

    /** Work waits and no machine can be woken for it. */
    void alert() {
        if (pace.get() != ALERT && pace.getAndSet(ALERT) != ALERT) wake();
    }

    /** A processor has stopped being idle. */
    void processorBusy() {
        if (!busySeen) busySeen = true;
        if (pace.get() == ASLEEP && pace.compareAndSet(ASLEEP, RELAXED)) wake();
    }

    /** A resize has taken a processor from its machine, which runs on as it would after a retake. */
    void processorRemoved() {
        processorsRemoved = true;
    }

    /** Asks for a new machine, which counts as searching already. */
    void requestMachine() {
        machinesWanted.incrementAndGet();
        if (Thread.currentThread() != thread) wake(); // sysmon itself starts machines before it sleeps
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    @Override
    public void run() {
        while (!scheduler.isTerminated() || scheduler.machines.count() > 0) {
            try {
                pass(scheduler.now());
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(RELAXED_NANOS); // each step can be taken again
            }
        }
        demand.set(false);
        scheduler.network.dispose();
    }

    private void pass(long now) {
        // If sysmon is very late, so was everybody: a collection or a stop signal must not count against any run.
        long pause = now - wakeTime;
        if (pause > ALERT_NANOS) {
            for (Processor processor : scheduler.processors.all()) {
                Machine owner = processor.owner;
                if (owner != null) owner.watch.excuse(pause);
            }
        }
        lastPass = now;
        nextLook = Timer.NEVER;
        askedInPass = false;
        if (processorsRemoved) findDetached();
        boolean pressing = scheduler.network.cover(now);
        pressing |= watchProcessors(now);
        pressing |= scheduler.throttle.review(now) && scheduler.throttle.deferredCount() > 0;
        demand.set(askedInPass || scheduler.throttle.isCrowded());
        pressing |= requeueRescued();
        if (systemCallsWanted) LateSetup.SYSTEM_CALLS.request();
        if (now - quotaCheckedAt >= ASLEEP_NANOS) {
            quotaCheckedAt = now;
            scheduler.sizing.followQuota();
        }
        sleep(now, pressing);
    }

    private void findDetached() {
        processorsRemoved = false;
        for (Machine machine : scheduler.machines.snapshot()) {
            if (machine.watch.isDetached()) scheduler.throttle.detach(machine.watch);
        }
    }

    /** Returns whether anything waits for a busy processor. */
    private boolean watchProcessors(long now) {
        Processor[] all = scheduler.processors.all();
        // An idle processor for which there is no machine helps nobody, so the busy ones must serve its tasks too.
        boolean shortOfMachines = now < shortOfMachinesUntil;
        boolean saturated = shortOfMachines || scheduler.processors.idleCount() == 0;
        boolean sharedWaits = saturated && scheduler.hasSharedWork();
        boolean hogsWait = saturated && !scheduler.hogs.isEmpty();
        boolean anyWaits = sharedWaits || hogsWait;
        firstProcessor++; // so that cuts for shared work take turns
        for (int i = 0; i < all.length; i++) {
            Processor processor = all[Math.floorMod(firstProcessor + i, all.length)];
            fireAbandonedTimers(processor.timers, now);
            Machine owner = processor.owner;
            if (owner == null && shortOfMachines && !processor.queue.isEmpty()) scheduler.evacuate(processor);
            if (owner == null) continue;
            long timerAt = processor.timers.wakeTime();
            boolean timerWaits = saturated && timerAt <= now;
            boolean ownWaits = timerWaits || (saturated && !processor.queue.isEmpty());
            long age = owner.watch.age(now);
            if (saturated && (age > 0 || owner.runningHog)) {
                anyWaits |= timerAt < now + RELAXED_NANOS;
                if (timerAt > now) lookAt(timerAt);
            }
            anyWaits |= ownWaits;
            if (ownWaits || sharedWaits) owner.attention = true; // its upkeep may be many long tasks away
            int waiting = timerWaits ? TIMER : ownWaits || sharedWaits ? OTHERS : hogsWait ? HOGS : NOBODY;
            boolean asked = enforce(processor, owner, age, waiting, now);
            if (asked && !ownWaits && owner.runningHog && scheduler.global.size() <= 1) sharedWaits = false;
        }
        return anyWaits;
    }

    /** Applies the slice to one run, and returns whether it has only just been asked to yield. */
    private boolean enforce(Processor processor, Machine owner, long age, int waiting, long now) {
        RunWatch watch = owner.watch;
        boolean contended = waiting != NOBODY;
        if (age > 0 && (contended || age >= SLICE_NANOS)) {
            watch.probe(now);
            if (watch.isBlocked()) {
                retake(processor, watch, now);
                return false;
            }
        }
        if (!contended) return false;
        if (age > 0 && age < GUARANTEED_TURN_NANOS && watch.needsProbe())
            lookAt(now + Math.max(FASTEST_NANOS, age / 4));
        long slice = slice(owner, waiting);
        if (age < slice) {
            if (age > 0 || waiting == TIMER) lookAt(now + slice - age);
            return false;
        }
        boolean firstAsk = watch.askedAt == 0;
        watch.askToYield(now);
        askedInPass = true;
        long ignoredFor = now - watch.askedAt;
        if (ignoredFor < ARM_AFTER_NANOS) {
            lookAt(watch.askedAt + ARM_AFTER_NANOS);
            return firstAsk;
        }
        armLoops(watch);
        // Without the agent, asking seldom works; but only a timer is worth another thread before the slice is over.
        boolean hopeless = preemptor != null
                ? ignoredFor >= SLICE_NANOS
                : age >= SLICE_NANOS
                        || (waiting == TIMER && owner.running != null && watch.hasComputedFor(ARM_AFTER_NANOS));
        if (!hopeless && waiting == TIMER) lookAt(now + ARM_AFTER_NANOS);
        if (hopeless && scheduler.throttle.allowsRetake()) retake(processor, watch, now);
        return false;
    }

    private static long slice(Machine owner, int waiting) {
        if (waiting == HOGS) return SLICE_NANOS;
        if (owner.runningHog) return owner.guaranteedTurn ? GUARANTEED_TURN_NANOS : 0;
        return waiting == TIMER ? TIMER_SLICE_NANOS : SHORT_SLICE_NANOS;
    }

    /** Keeps after a run that has lost its processor: it should stop at its next safe point. */
    void pursue(RunWatch watch, long now) {
        watch.age(now); // it may have begun one more run before it could notice
        watch.probe(now);
        if (!watch.isComputing()) return;
        awakeUntil = now + LINGER_NANOS;
        watch.askToYield(now);
        armLoops(watch);
    }

    /** Once for each run: the preemptor follows it from there. */
    private static void armLoops(RunWatch watch) {
        Preemptor loops = preemptor;
        Fiber fiber = watch.machine.running;
        if (loops == null || fiber == null || watch.armed) return;
        watch.armed = true;
        loops.request(fiber.thread, watch.stillRunning());
    }

    private void retake(Processor processor, RunWatch watch, long now) {
        if (!scheduler.processors.retake(processor, watch.machine)) return;
        long before = retakes;
        retakes = before + 1;
        scheduler.throttle.detach(watch);
        watch.machine.precision.yieldPriority();
        scheduler.evacuate(processor);
        delay = FASTEST_NANOS / 2;
        lookAt(now + FASTEST_NANOS);
    }

    /** A machine normally fires timers; but none may be left that can, at the limit on threads. */
    private static void fireAbandonedTimers(TimerWheel timers, long now) {
        if (now - timers.earliest() < OVERDUE_TIMER_NANOS) return;
        for (Timer timer = timers.pollDue(now); timer != null; timer = timers.pollDue(now)) timer.fire();
    }

    private boolean requeueRescued() {
        if (scheduler.submissionLost) {
            scheduler.submissionLost = false;
            for (Fiber fiber : scheduler.fibers.snapshot()) { // queueing a fiber twice does no harm
                if (fiber.id != 0 && VirtualThreads.isRunnable(fiber.thread)) scheduler.rescued.add(fiber);
            }
        }
        for (Fiber fiber = scheduler.rescued.poll(); fiber != null; fiber = scheduler.rescued.poll()) {
            try {
                scheduler.pushGlobal(fiber);
            } catch (OutOfMemoryError e) {
                scheduler.rescued.add(fiber);
                return true;
            }
        }
        return false;
    }

    private void lookAt(long time) {
        nextLook = Math.min(nextLook, time);
    }

    private void sleep(long now, boolean pressing) {
        boolean busy = busySeen || scheduler.processors.idleCount() < scheduler.processors.all().length;
        busySeen = false;
        if (pressing) alertUntil = now + LINGER_NANOS;
        if (busy || pressing || now < nextMachineAt) awakeUntil = now + LINGER_NANOS;
        int next = now < alertUntil ? ALERT : now < awakeUntil ? RELAXED : ASLEEP;
        delay = next == ASLEEP ? ASLEEP_NANOS : Math.min(2 * delay, next == ALERT ? ALERT_NANOS : RELAXED_NANOS);
        long until = Math.min(now + delay, nextLook);
        wakeTime = until;
        pace.set(next);
        if (next == ASLEEP && busySeen) return;

        VarHandle.fullFence();
        scheduler.idle.ensureCovered();
        startMachines(now);
        long nanos = until - scheduler.now();
        if (nextLook < now + delay) {
            precision.prepareFor(nanos);
            precision.hurry(TimerPrecision.SYSMON_SLICE_NANOS);
        }
        Thread.interrupted();
        if (pace.get() == next) LockSupport.parkNanos(nanos); // dozing in a spin lock may have used up the permit
        if (next != ALERT && pace.get() == ALERT) {
            alertUntil = scheduler.now() + LINGER_NANOS;
            delay = FASTEST_NANOS;
        }
    }

    void startMachines(long now) {
        for (; machinesWanted.get() > 0; machinesWanted.decrementAndGet()) {
            if (now >= nextMachineAt && !scheduler.isTerminated()) {
                if (scheduler.machines.startNext()) continue;
                nextMachineAt = now + RELAXED_NANOS;
            }
            // A machine that fell asleep meanwhile left its recheck to this search, so a later pass makes up for it.
            scheduler.idle.cancelWake();
            shortOfMachinesUntil = now + LINGER_NANOS;
        }
    }
}
