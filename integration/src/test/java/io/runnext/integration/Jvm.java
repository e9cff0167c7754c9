package io.runnext.integration;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.io.File;
import java.nio.file.Path;

/** What the tests need to know to start a program, and to tell which scheduler ran it. */
final class Jvm {
    static final Path TARGET = Project.root().resolve("integration/target");
    static final String SCHEDULER_BEAN = "io.runnext:type=Scheduler";

    private Jvm() {}

    /** The applications, the test programs and one folder of libraries. The library jar is not on it. */
    static String classPath(String libraries) {
        return String.join(
                File.pathSeparator,
                TARGET.resolve("classes").toString(),
                TARGET.resolve("test-classes").toString(),
                TARGET.resolve(libraries) + File.separator + "*");
    }

    /** Completes a command with a program that needs only the JDK. */
    static Command program(Command java, Class<?> mainClass, Object... arguments) {
        return java.add("-cp", TARGET.resolve("test-classes"), mainClass.getName())
                .add(arguments);
    }

    /** One of the JDK's programs. */
    static Command tool(String name, Object... arguments) {
        return Command.of(Path.of(System.getProperty("java.home"), "bin", name)).add(arguments);
    }

    /** What the text of a running virtual thread contains. */
    static String carrier(Mode mode) {
        return mode == Mode.AGENT ? "@runnext-m-" : "@ForkJoinPool-";
    }
}
