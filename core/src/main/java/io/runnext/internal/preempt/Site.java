package io.runnext.internal.preempt;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The switch behind the polls at one depth of one method. Its target is compared and never called: being a call site is
 * what lets compiled code assume the target, and makes the JVM discard that code when it changes.
 *
 * <p><b>Ownership.</b> Only the watcher's thread arms and disarms. Any goroutine counts its yields, and any
 * thread that loads a class may set {@code innermost}.
 */
final class Site extends MutableCallSite {
    static final MethodHandle DORMANT = MethodHandles.zero(Object.class);
    private static final MethodHandle ARMED = MethodHandles.constant(Object.class, "armed");

    /** A hash of the class's name, the method's name and the depth. */
    final long key;

    /** Whether one of its loops has no loop within it, and so may come round every nanosecond. */
    volatile boolean innermost;

    private final AtomicInteger yields = new AtomicInteger();

    Site(long key) {
        super(DORMANT);
        this.key = key;
    }

    boolean isArmed() {
        return getTarget().equals(ARMED);
    }

    /** Waits for every thread to reach a safepoint poll if compiled code depends on this site. */
    void setArmed(boolean armed) {
        setTarget(armed ? ARMED : DORMANT);
    }

    void countYield() {
        yields.incrementAndGet();
    }

    /** The yields through this site since the last call. One is counted only when its goroutine runs again. */
    int takeYields() {
        return yields.getAndSet(0);
    }
}
