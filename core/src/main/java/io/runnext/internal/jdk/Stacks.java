package io.runnext.internal.jdk;

/**
 * Takes other threads' stacks without losing them. The JDK holds an unmounted virtual thread still while it reads the
 * stack, and afterwards makes up for any wake-up that came meanwhile, but not if the reading threw.
 */
public final class Stacks {
    private Stacks() {}

    /** Like {@link Thread#getStackTrace}. */
    public static StackTraceElement[] of(Thread thread) {
        StackGuard.check();
        try {
            return thread.getStackTrace();
        } catch (OutOfMemoryError | StackOverflowError e) {
            if (VirtualThreads.TYPE.isInstance(thread)) VirtualThreads.nudge(thread);
            throw e;
        }
    }
}
