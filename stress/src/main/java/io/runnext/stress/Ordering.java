package io.runnext.stress;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;

/** Runs the jcstress tests. */
final class Ordering {
    private Ordering() {}

    /** Each test once and briefly, in one JVM configuration. */
    static Command brief() throws IOException {
        return jcstress()
                .add("-sc", false, "-af", "NONE", "-f", 1, "-iters", 1, "-time", 100, "-pth", false)
                .add("-jvmArgs", "-XX:+TieredCompilation");
    }

    /** Each test under every mix of the interpreter and the two compilers, and with C2's randomizers. */
    static Command thorough() throws IOException {
        return jcstress().add("-m", "quick");
    }

    private static Command jcstress() throws IOException {
        return Command.java(Mode.STOCK)
                .add("--enable-native-access=ALL-UNNAMED")
                .main(org.openjdk.jcstress.Main.class, "-jvmArgsPrepend", String.join(" ", Mode.LIBRARY.options()))
                .in(Files.createDirectories(Project.root().resolve("stress/target/jcstress")));
    }
}
