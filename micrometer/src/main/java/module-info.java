/** A scheduler's metrics as Micrometer meters. */
@SuppressWarnings("requires-automatic") // Micrometer has no descriptor, but its manifest fixes the name
module io.runnext.micrometer {
    requires static org.jspecify;
    requires transitive io.runnext;
    requires transitive micrometer.core;

    exports io.runnext.micrometer;
}
