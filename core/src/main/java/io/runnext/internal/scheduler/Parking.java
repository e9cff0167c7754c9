package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Mounting;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** Parks and wakes any kind of thread, by the shortest way for goroutines. As with LockSupport, a park may end early. */
public final class Parking {
    private Parking() {}

    /** The time for the caller's deadlines: its scheduler's clock, or else the real one. */
    public static long now() {
        Machine machine = Machine.current();
        return machine != null ? machine.scheduler.now() : SchedulerCore.realTime();
    }

    /** Whether a short spin can pay: the awaited thread may be running, and the caller's processor has nothing else. */
    static boolean canSpin() {
        Machine machine = Machine.current();
        if (machine == null) return SpinLock.MULTICORE;
        Processor own = machine.held;
        ProcessorTable table = machine.scheduler.processors;
        return SpinLock.MULTICORE && own != null && own.queue.isEmpty() && table.all().length - table.idleCount() > 1;
    }

    /** Ends the thread's current or next park. What the caller wrote before is visible to it. */
    public static void wake(Thread thread) {
        Fiber fiber = Fiber.of(thread);
        if (fiber != null) wake(fiber);
        else unpark(thread);
    }

    static void wake(Fiber fiber) {
        if (VirtualThreads.claimParked(fiber.thread)) fiber.scheduler.ready(fiber);
        else unpark(fiber.thread);
    }

    private static void unpark(Thread thread) {
        VarHandle.fullFence(); // LockSupport has none if the permit is there already
        LockSupport.unpark(thread);
    }

    /** Parks a fiber, which is the caller, until the deadline at the latest. */
    static void parkUntil(Fiber fiber, long now, long deadline) {
        WaitTimer timer = fiber.waitTimer;
        if (timer == null) {
            timer = new WaitTimer();
            fiber.waitTimer = timer;
        }
        timer.arm(fiber, now, deadline);
        try {
            if (dependsOnUnmounting(deadline)) LockSupport.parkNanos(deadline - now);
            else Mounting.park(fiber.thread);
        } finally {
            timer.disarm();
        }
    }

    /**
     * Whether nobody will see the caller's timer in time unless its machine announces it. That happens once the caller
     * has unmounted, which a pinned one never does. Only trying tells, so such a park needs the JDK's time-out too.
     */
    private static boolean dependsOnUnmounting(long deadline) {
        Machine machine = Machine.current();
        return machine != null
                && machine.timerUnannounced
                && machine.scheduler.simulator == null
                && machine.scheduler.idle.sleepsPast(deadline);
    }

    /** Sleeps on the caller's clock. */
    public static void sleep(long nanos) throws InterruptedException {
        SafePoint.enter();
        long now = now();
        var waiter = new Waiter(null);
        waiter.await(WaitReason.SLEEP, now, Timer.deadlineAfter(now, nanos));
        if (Thread.interrupted()) throw new InterruptedException();
    }
}
