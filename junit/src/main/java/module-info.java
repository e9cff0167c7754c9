/** Runs JUnit tests in runnext's simulation. */
module io.runnext.junit {
    requires static org.jspecify;
    requires transitive io.runnext;
    requires transitive org.junit.jupiter.api;

    exports io.runnext.junit;

    // JUnit creates the extension, which is not public.
    opens io.runnext.junit to
            org.junit.platform.commons;
}
