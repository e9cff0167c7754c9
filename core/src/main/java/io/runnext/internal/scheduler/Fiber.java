package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Mounting;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.netpoll.Descriptor;
import org.jspecify.annotations.Nullable;

/**
 * Our record of one virtual thread: either a {@link Worker}, which runs goroutines one after another, or a thread made
 * through the {@code Thread} API, which is a goroutine for its whole life. It stands in for the thread's JDK task.
 *
 * <p>The JDK's state word decides whether the thread runs, so a fiber may be queued twice without harm.
 *
 * <p><b>Ownership.</b> Unless a field says otherwise, the thread itself or the machine that runs it writes the field,
 * and the JDK's state word orders one run before the next. Diagnostics read them racily.
 */
public final class Fiber extends Task implements Runnable {
    final Thread thread;
    final SchedulerCore scheduler;
    final boolean worker;
    private final Runnable jdkTask;

    boolean started;

    /** Processor time used in preempted runs since it last stopped by itself. */
    int usedNanos;

    /** Whether the {@link HogQueue} holds it. Whoever pushes or takes it there writes this. */
    volatile boolean amongHogs;

    /** An ordinal, because storing a reference costs a collector barrier on every park. */
    byte waitReason;

    long stoppedAt;

    @Nullable
    Waiter waiter;

    @Nullable
    WaitTimer waitTimer;

    @Nullable
    Descriptor socket;

    /** Its place in the {@link FiberRegistry}, guarded by the lock of the shard. */
    short shard;

    int slot = -1;

    FiberRegistry.@Nullable Loan loan;

    /** Guarded by the {@link RescueList}. */
    @Nullable
    Fiber nextRescued;

    /** The execution trace counts its runs here, to tell one wait from the next. */
    public int tracedRuns;

    /** For the {@link Observer}'s own use. */
    public volatile @Nullable Object attachment;

    Fiber(Thread thread, SchedulerCore scheduler, boolean worker) {
        this.thread = thread;
        this.scheduler = scheduler;
        this.worker = worker;
        this.started = worker;
        this.jdkTask = VirtualThreads.task(thread);
        VirtualThreads.replaceTask(thread, this);
    }

    /** The thread's record, or null if runnext does not schedule it. */
    public static @Nullable Fiber of(Thread thread) {
        return VirtualThreads.taskOrNull(thread) instanceof Fiber fiber ? fiber : null;
    }

    public static @Nullable Fiber current() {
        return of(Thread.currentThread());
    }

    /** Mounts the thread on the calling platform thread until it stops. Does nothing if it cannot run. */
    @Override
    public void run() {
        Mounting.resume(thread, jdkTask);
    }

    public Thread thread() {
        return thread;
    }

    public SchedulerCore scheduler() {
        return scheduler;
    }

    /** Whether its thread serves one goroutine after another. */
    public boolean isWorker() {
        return worker;
    }

    /** A racy reading. It is derived here so that a switch need not store it. */
    public GoroutineState state() {
        if (id == 0 || VirtualThreads.isTerminated(thread)) return GoroutineState.DEAD;
        if (VirtualThreads.carrier(thread) instanceof Machine machine) {
            if (waitReason() != WaitReason.NONE) return GoroutineState.WAITING; // pinned
            return machine.processor() != null ? GoroutineState.RUNNING : GoroutineState.SYSCALL;
        }
        if (!VirtualThreads.isRunnable(thread)) return GoroutineState.WAITING;
        return usedNanos > 0 ? GoroutineState.PREEMPTED : GoroutineState.RUNNABLE;
    }

    /** Why it waits, or {@link WaitReason#NONE} if it does not or if it waits in the JDK's own code. */
    public WaitReason waitReason() {
        return socket != null ? WaitReason.IO : WaitReason.of(waitReason);
    }

    /** Whether it is in a wait of runnext's that has a time-out. The JDK sees that as a park without one. */
    public boolean hasDeadline() {
        WaitTimer timer = waitTimer;
        return timer != null && timer.isArmed();
    }

    /** Whether the timer of an earlier wait is still in a wheel, where it will wake nobody. */
    public boolean hasSpentTimer() {
        WaitTimer timer = waitTimer;
        return timer != null && timer.isPending() && !timer.isArmed();
    }

    /** About when it last stopped, on the scheduler's clock. */
    public long stoppedAt() {
        return stoppedAt;
    }
}
