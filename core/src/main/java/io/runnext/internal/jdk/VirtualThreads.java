package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.lang.invoke.MethodHandle;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.StackChunk;
import org.jspecify.annotations.Nullable;

/**
 * The private side of the JDK's virtual threads.
 *
 * <p>A virtual thread has one <i>task</i>: the {@code Runnable} that it hands to its scheduler whenever it can run.
 * Running the task mounts the thread until it next stops, and does nothing if the thread cannot run. We put our own
 * record in the task's place, so both "task to record" and "thread to record" are one read.
 */
public final class VirtualThreads {
    static final Class<?> TYPE = Internals.type("java.lang.VirtualThread");

    static {
        UNSAFE.ensureClassInitialized(TYPE);
    }

    private static final Executor STOCK_SCHEDULER = Internals.LANG.virtualThreadDefaultScheduler();
    private static final int NO_INHERITANCE = Internals.intConstant(Thread.class, "NO_INHERIT_THREAD_LOCALS");
    private static final MethodHandle NEW =
            Internals.constructor(TYPE, Executor.class, String.class, int.class, Runnable.class);
    private static final MethodHandle LEAVE_CARRIER = Internals.method(TYPE, "yieldContinuation");
    private static final long TASK = Internals.offset(TYPE, "runContinuation");
    private static final long SCHEDULER = Internals.offset(TYPE, "scheduler");
    static final long MONITOR_PERMIT = Internals.offset(TYPE, "blockPermit");
    static final long STATE = Internals.offset(TYPE, "state");
    private static final long CARRIER = Internals.offset(TYPE, "carrierThread");
    private static final long TIMER = Internals.offset(TYPE, "timeoutTask");
    static final long CONTINUATION = Internals.offset(TYPE, "cont");
    private static final long STACK = Internals.offset(Continuation.class, "tail");
    private static final long STACK_WORDS = Internals.offset(StackChunk.class, "size");
    private static final int CACHE_LINE = 64;
    private static final int TOUCHED_BYTES = 16 * CACHE_LINE;
    static final long PERMIT = Internals.offset(TYPE, "parkPermit");

    private static final int RUNNING = Internals.intConstant(TYPE, "RUNNING");
    private static final int STARTED = Internals.intConstant(TYPE, "STARTED");
    private static final int PARKING = Internals.intConstant(TYPE, "PARKING");
    static final int PARKED = Internals.intConstant(TYPE, "PARKED");
    static final int TIMED_PARKED = Internals.intConstant(TYPE, "TIMED_PARKED");
    private static final int TIMED_PARKING = Internals.intConstant(TYPE, "TIMED_PARKING");
    private static final int TIMED_WAITING = Internals.intConstant(TYPE, "TIMED_WAITING");
    static final int BLOCKED = Internals.intConstant(TYPE, "BLOCKED");
    static final int WAIT = Internals.intConstant(TYPE, "WAIT");
    static final int TIMED_WAIT = Internals.intConstant(TYPE, "TIMED_WAIT");
    static final int UNPARKED = Internals.intConstant(TYPE, "UNPARKED");
    static final int UNBLOCKED = Internals.intConstant(TYPE, "UNBLOCKED");
    private static final int YIELDED = Internals.intConstant(TYPE, "YIELDED");
    private static final int TERMINATED = Internals.intConstant(TYPE, "TERMINATED");
    /** A bit that is added to the state while somebody takes the stack. Until it is gone, the task does nothing. */
    static final int SUSPENDED = Internals.intConstant(TYPE, "SUSPENDED");

    /** Where the JDK's own task, a method reference, keeps its thread. */
    private static final long TASK_THREAD = Internals.offset(
            task(create(Runnable::run, false, Thread::onSpinWait)).getClass(), "arg$1");

    private VirtualThreads() {}

    /** An unstarted virtual thread, which inherits the caller's locals and class loader if asked to. */
    public static Thread create(Executor scheduler, boolean inherit, Runnable body) {
        try {
            int flags = inherit ? 0 : NO_INHERITANCE;
            return (Thread) (Object) NEW.invokeExact((Object) scheduler, (Object) "", flags, (Object) body);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** The task of a virtual thread, or null for any other thread. */
    public static @Nullable Object taskOrNull(Thread thread) {
        return TYPE.isInstance(thread) ? UNSAFE.getReference(thread, TASK) : null;
    }

    /** The task of a virtual thread. */
    public static Runnable task(Thread thread) {
        return (Runnable) UNSAFE.getReference(TYPE.cast(thread), TASK);
    }

    /** Replaces a virtual thread's task. Only before the thread first runs: the JDK also uses the task as a lock. */
    public static void replaceTask(Thread thread, Runnable task) {
        UNSAFE.putReferenceRelease(TYPE.cast(thread), TASK, task);
    }

    /** The thread of a task that the JDK made, or null for any other object. */
    public static @Nullable Thread threadOf(Runnable task) {
        Class<?> type = task.getClass();
        return type.isHidden() && type.getNestHost() == TYPE ? (Thread) UNSAFE.getReference(task, TASK_THREAD) : null;
    }

    /**
     * Makes a parked virtual thread runnable without its permit and without calling its scheduler. After a true result
     * the caller must queue the thread's task.
     */
    public static boolean claimParked(Thread virtual) {
        int state = state(virtual);
        return (state == PARKED || state == TIMED_PARKED) && UNSAFE.compareAndSetInt(virtual, STATE, state, UNPARKED);
    }

    /** Marks a thread that was unparked or has yielded as running, and spends what woke it. See {@link Mounting}. */
    static boolean claimToRun(Thread virtual) {
        int state = state(virtual);
        if (state != UNPARKED && state != YIELDED) return false;
        if (!UNSAFE.compareAndSetInt(virtual, STATE, state, RUNNING)) return false;
        if (state == YIELDED) return true;
        if (UNSAFE.getReference(virtual, TIMER) instanceof Future<?> timer) {
            timer.cancel(false);
            UNSAFE.putReference(virtual, TIMER, null);
        }
        if (UNSAFE.getBooleanVolatile(virtual, PERMIT)) UNSAFE.putBooleanVolatile(virtual, PERMIT, false);
        return true;
    }

    /** Parks the caller. Returns false at once if it has a permit or cannot leave its carrier. See {@link Mounting}. */
    static boolean unmountToPark(Thread self) {
        if (UNSAFE.getBooleanVolatile(self, PERMIT)) return false;
        boolean left = false;
        UNSAFE.putIntRelease(self, STATE, PARKING);
        try {
            left = (boolean) LEAVE_CARRIER.invokeExact((Object) self);
        } catch (OutOfMemoryError _) {
            // There was no room to save the stack.
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        } finally {
            if (!left) UNSAFE.putIntVolatile(self, STATE, RUNNING);
        }
        return left;
    }

    /**
     * Mends a thread whose carrier could not allocate its timer, which the JDK leaves between running and waiting for
     * ever. After a true result the caller must queue its task, and it sees a spurious wake-up.
     */
    public static boolean abortTimedWait(Thread virtual) {
        return UNSAFE.compareAndSetInt(virtual, STATE, TIMED_PARKING, UNPARKED)
                || UNSAFE.compareAndSetInt(virtual, STATE, TIMED_WAITING, UNBLOCKED);
    }

    /** Submits a thread that may have missed a wake-up. If it had none, it sees a spurious one, as any wait may. */
    static void nudge(Thread virtual) {
        if (claimParked(virtual) || claimAtMonitor(virtual) || isRunnable(virtual)) {
            ((Executor) UNSAFE.getReference(virtual, SCHEDULER)).execute(task(virtual));
        }
    }

    private static boolean claimAtMonitor(Thread virtual) {
        int state = state(virtual);
        boolean due = state == WAIT
                || state == TIMED_WAIT
                || (state == BLOCKED && UNSAFE.getBooleanVolatile(virtual, MONITOR_PERMIT));
        return due && UNSAFE.compareAndSetInt(virtual, STATE, state, UNBLOCKED);
    }

    /** Whether the thread is on its way into a timed park, rather than a timed {@code Object.wait}. */
    public static boolean isParkingTimed(Thread virtual) {
        return state(virtual) == TIMED_PARKING;
    }

    /** Reads a word from each cache line of a parked thread and of the first kilobyte of its stack, and returns their sum. */
    public static int touch(Thread virtual) {
        Object stack = UNSAFE.getReference(UNSAFE.getReference(virtual, CONTINUATION), STACK);
        int sum = UNSAFE.getInt(virtual, STATE);
        if (stack == null) return sum;
        long bytes = Math.min((long) UNSAFE.getInt(stack, STACK_WORDS) * Long.BYTES, TOUCHED_BYTES);
        for (long offset = CACHE_LINE; offset <= bytes; offset += CACHE_LINE) sum += UNSAFE.getInt(stack, offset);
        return sum;
    }

    /** Whether the thread stopped in {@code Thread.yield} and has not run since. */
    public static boolean hasYielded(Thread virtual) {
        return (state(virtual) & ~SUSPENDED) == YIELDED;
    }

    /** Whether the thread was started or woken and has not run since. */
    public static boolean wasWoken(Thread virtual) {
        int state = state(virtual) & ~SUSPENDED;
        return state == STARTED || state == UNPARKED || state == UNBLOCKED;
    }

    /** Whether the thread has stopped to enter a monitor or in {@code Object.wait}, and has not run since. */
    public static boolean waitsAtMonitor(Thread virtual) {
        int state = state(virtual);
        return state == BLOCKED || state == UNBLOCKED || state == WAIT || state == TIMED_WAIT;
    }

    /** Whether the thread is in a sleep or a timed park. */
    public static boolean isParkedWithTimeout(Thread virtual) {
        return state(virtual) == TIMED_PARKED;
    }

    /** Whether the thread waits only for a carrier. */
    public static boolean isRunnable(Thread virtual) {
        int state = state(virtual);
        return state == STARTED || state == UNPARKED || state == UNBLOCKED || state == YIELDED;
    }

    /** Whether the thread has ended. Unlike {@code getState}, this takes no lock. */
    public static boolean isTerminated(Thread virtual) {
        return state(virtual) == TERMINATED;
    }

    /** The platform thread on which the thread is mounted, if any. */
    public static @Nullable Thread carrier(Thread virtual) {
        return (Thread) UNSAFE.getReferenceVolatile(TYPE.cast(virtual), CARRIER);
    }

    /** Gives a thread that was submitted to us for the first time to the JDK's own scheduler, for good. */
    public static void startOnStockScheduler(Thread virtual) {
        UNSAFE.putReferenceVolatile(TYPE.cast(virtual), SCHEDULER, STOCK_SCHEDULER);
        STOCK_SCHEDULER.execute(task(virtual));
    }

    /** Makes the pool the scheduler of every virtual thread that a platform thread creates from now on. */
    public static void replaceDefaultScheduler(SchedulerPool pool) {
        try {
            var field = TYPE.getDeclaredField("DEFAULT_SCHEDULER");
            UNSAFE.putReferenceVolatile(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), pool);
        } catch (NoSuchFieldException e) {
            throw Internals.missing(e);
        }
    }

    static int state(Thread virtual) {
        return UNSAFE.getIntVolatile(virtual, STATE);
    }
}
