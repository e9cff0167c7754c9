package io.runnext.internal.jdk;

/** The options of JFR that its API does not reach. The module {@code jdk.jfr} must be present. */
public final class FlightRecorderOptions {
    private FlightRecorderOptions() {}

    /** Makes JFR keep at least this many frames of a stack. It has no effect once JFR has recorded. */
    public static void raiseStackDepth(int frames) {
        Class<?> options = Internals.type("jdk.jfr.internal.Options");
        try {
            if ((int) Internals.method(options, "getStackDepth").invoke() >= frames) return;
            Internals.method(options, "setStackDepth", Integer.class).invoke(frames);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
