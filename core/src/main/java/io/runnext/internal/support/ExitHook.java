package io.runnext.internal.support;

/** Finishes a recording that is still open when the JVM exits. */
public final class ExitHook {
    private final Thread thread;

    public ExitHook(String name, Runnable finish) {
        thread = new Thread(null, finish, name, 0, false);
    }

    /** Call it once. */
    public void add() {
        try {
            Runtime.getRuntime().addShutdownHook(thread);
        } catch (IllegalStateException _) {
            // The JVM is exiting. A shutdown hook may record its own work, and finishes the recording itself.
        }
    }

    public void remove() {
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException _) {
            // The JVM is exiting, and the hook is running.
        }
    }
}
