package io.runnext.internal.jdk;

import java.util.function.Consumer;

/**
 * A shorter way to resume a virtual thread than its JDK task, which locks the thread's interrupt lock on every unmount.
 * That lock is a sixth of a switch, and serves only to keep an interrupt from landing on a carrier that the thread has
 * left. Here the carrier instead looks at the interrupt flag after it has left, and takes the lock only if that is set.
 * What happens to a thread once it has stopped is still the JDK's own code.
 *
 * <p>This depends on the order of steps inside the JDK, which no self-test can see. So it is used only on the update
 * whose source it was checked against; on others, {@link #resume} runs the JDK's task.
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
}
