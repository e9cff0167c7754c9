package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.LANG;
import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.lang.invoke.MethodHandle;
import jdk.internal.vm.Continuation;

/** Acts on the operating system's thread under the caller, even when the caller is virtual. */
public final class Carriers {
    private static final MethodHandle YIELD = Internals.method(Thread.class, "yield0");

    static {
        pin(); // links both calls, which are made when the stack is nearly full
        unpin();
    }

    private Carriers() {}

    /** Keeps the caller on its carrier, even when it parks, until {@link #unpin}. */
    public static void pin() {
        Continuation.pin();
    }

    public static void unpin() {
        Continuation.unpin();
    }

    /** The platform thread that runs the caller. The answer goes stale at any park, yield or contended monitor. */
    public static Thread current() {
        return LANG.currentCarrierThread();
    }

    /** Offers the core to another thread, without unmounting the caller. */
    public static void yieldCore() {
        try {
            YIELD.invokeExact();
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** Sleeps for at most the given time, without unmounting the caller. */
    public static void doze(long nanos) {
        UNSAFE.park(false, nanos);
    }
}
