package io.runnext.internal.jdk;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Shorter ways to resume and to park a virtual thread than the JDK's.
 *
 * <p>The JDK's task locks the thread's interrupt lock on every unmount. That lock is a sixth of a switch, and serves
 * only to keep an interrupt from landing on a carrier that the thread has left. Here the carrier instead looks at the
 * interrupt flag after it has left, and takes the lock only if that is set. The JDK's park fences after marking the
 * thread as parking, which ours leaves out: to every other thread that mark means the same as running.
 *
 * <p>What happens to a thread once it has stopped is still the JDK's own code. The rest depends on the order of steps
 * inside the JDK, which no self-test can see. So it is used only on the update whose source it was checked against.
 *
 * <p><b>Ordering.</b> An interrupter, under the lock, sets the flag and then reads the carrier. We clear the carrier,
 * the JDK then writes the thread's volatile state, and we then read the flag. One of the two sees the other.
 */
public final class Mounting {
    private static final boolean CHECKED = Runtime.version().update() == 3;

    @SuppressWarnings("unchecked") // a copy of that class
    private static final Consumer<Thread> STEPS =
            CHECKED ? (Consumer<Thread>) Annotated.copyOf(MountSteps.class) : _ -> {};

    private Mounting() {}

    /** Runs the thread on the calling platform thread until it stops. Does nothing if it cannot run. */
    public static void resume(Thread thread, Runnable jdkTask) {
        if (CHECKED && VirtualThreads.claimToRun(thread)) STEPS.accept(thread);
        else jdkTask.run();
    }

    /** Like {@link LockSupport#park()}, for the calling virtual thread, which has just found itself not interrupted. */
    public static void park(Thread self) {
        if (!CHECKED || !VirtualThreads.unmountToPark(self)) LockSupport.park();
    }
}
