import org.jspecify.annotations.NullMarked;

/** Goroutines, channels and select on a preemptive work-stealing scheduler. */
@NullMarked
module io.runnext {
    requires static org.jspecify;
    requires static jdk.jfr;
    requires java.instrument;
    requires java.management;

    exports io.runnext;

    // With the library on the module path, the JVM takes the agent's class from this module, and aborts unless it may.
    exports io.runnext.internal.agent to
            java.instrument;
}
