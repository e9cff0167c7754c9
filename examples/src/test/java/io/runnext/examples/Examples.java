package io.runnext.examples;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts the examples. */
final class Examples {
    private Examples() {}

    /** Runs the class that the build compiled, with the agent. */
    static Command command(String name, String... javaOptions) {
        return Command.of(words(name, javaOptions));
    }

    /** The words of {@link #command}, for a test that wraps it in another program. */
    static Object[] words(String name, String... javaOptions) {
        var words = new ArrayList<Object>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java"));
        words.addAll(Mode.AGENT.options());
        words.addAll(List.of(javaOptions));
        words.addAll(List.of("-cp", Project.root().resolve("examples/target/classes"), name));
        return words.toArray();
    }
}
