import org.jspecify.annotations.NullMarked;

/** Goroutines, channels and select on a preemptive work-stealing scheduler. */
@NullMarked
module io.runnext {
    requires static org.jspecify;
    requires static jdk.jfr;
    requires java.instrument;
    requires java.management;

    exports io.runnext;
}
