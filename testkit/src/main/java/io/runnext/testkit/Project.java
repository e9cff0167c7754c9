package io.runnext.testkit;

import java.nio.file.Path;
import java.util.Objects;

/** Where the checkout under test keeps its files. */
public final class Project {
    private Project() {}

    /** The checkout's root folder. */
    public static Path root() {
        return Path.of(Objects.requireNonNull(System.getProperty("testkit.root"), "set -Dtestkit.root=CHECKOUT"));
    }

    /** The library and agent jar. */
    public static Path jar() {
        return root().resolve("core/target/runnext.jar");
    }

    /** Whether a missing outside program fails a test instead of skipping it. */
    public static boolean isCi() {
        return Boolean.parseBoolean(System.getenv("CI"));
    }
}
