package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static io.runnext.internal.jdk.VirtualThreads.BLOCKED;
import static io.runnext.internal.jdk.VirtualThreads.MONITOR_PERMIT;
import static io.runnext.internal.jdk.VirtualThreads.PARKED;
import static io.runnext.internal.jdk.VirtualThreads.PERMIT;
import static io.runnext.internal.jdk.VirtualThreads.STATE;
import static io.runnext.internal.jdk.VirtualThreads.SUSPENDED;
import static io.runnext.internal.jdk.VirtualThreads.TIMED_PARKED;
import static io.runnext.internal.jdk.VirtualThreads.TIMED_WAIT;
import static io.runnext.internal.jdk.VirtualThreads.UNBLOCKED;
import static io.runnext.internal.jdk.VirtualThreads.UNPARKED;
import static io.runnext.internal.jdk.VirtualThreads.WAIT;

import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import org.jspecify.annotations.Nullable;

/** What other threads wait for, and which locks they hold. Every answer may be stale by the time it is used. */
public final class ThreadWaits {
    /** How a thread waits. */
    public enum Kind {
        NONE,
        /** To enter a monitor. */
        MONITOR,
        /** Parked or in {@code Object.wait}, with no time-out that the JDK knows of. */
        UNTIMED,
        TIMED
    }

    private static final MethodHandle SUBMIT = Internals.method(VirtualThreads.TYPE, "submitRunContinuation");
    private static final long OWNER = Internals.offset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");

    private ThreadWaits() {}

    /** Unlike {@code getState}, this takes no lock that a carrier needs. */
    public static Kind kind(Thread thread) {
        Thread platform = thread.isVirtual() ? VirtualThreads.carrier(thread) : thread;
        if (platform != null) {
            return switch (platform.getState()) {
                case BLOCKED -> Kind.MONITOR;
                case WAITING -> Kind.UNTIMED;
                case TIMED_WAITING -> Kind.TIMED;
                default -> Kind.NONE;
            };
        }
        int state = VirtualThreads.state(thread) & ~SUSPENDED;
        if (state == BLOCKED) return Kind.MONITOR;
        if (state == PARKED || state == WAIT) return Kind.UNTIMED;
        return state == TIMED_PARKED || state == TIMED_WAIT ? Kind.TIMED : Kind.NONE;
    }

    /** The thread that holds a JDK lock exclusively. */
    public static @Nullable Thread owner(AbstractOwnableSynchronizer lock) {
        return (Thread) UNSAFE.getReferenceVolatile(lock, OWNER);
    }

    /**
     * The monitors of a thread that waits without a time-out, or null if it has moved on or is pinned. The JVM's snapshot
     * of a pinned thread crashes if the thread unmounts and mounts meanwhile, and nothing can keep it from that.
     */
    public static @Nullable MonitorUse monitors(Thread thread) {
        if (!thread.isVirtual()) return kind(thread) == Kind.NONE ? null : MonitorUse.ofPlatform(thread);
        // The thread must not mount while its frames are walked. The JDK takes a stack trace in the same way.
        int state = VirtualThreads.state(thread);
        if (state != PARKED && state != BLOCKED) return null;
        if (!UNSAFE.compareAndSetInt(thread, STATE, state, state | SUSPENDED)) return null;
        try {
            return MonitorUse.ofSuspended(thread, state == BLOCKED);
        } finally {
            UNSAFE.putIntVolatile(thread, STATE, state);
            resubmitIfWoken(thread, state);
        }
    }

    /** A waker that met the suspended state has left only a permit. It wrote that first, and we the state. */
    private static void resubmitIfWoken(Thread thread, int state) {
        if (!UNSAFE.getBooleanVolatile(thread, state == PARKED ? PERMIT : MONITOR_PERMIT)) return;
        if (!UNSAFE.compareAndSetInt(thread, STATE, state, state == PARKED ? UNPARKED : UNBLOCKED)) return;
        try {
            SUBMIT.invokeExact((Object) thread);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
