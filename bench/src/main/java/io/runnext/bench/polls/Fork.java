package io.runnext.bench.polls;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a measurement in a JVM of its own, with this one's class path. */
final class Fork {
    private Fork() {}

    /** The lines that it printed. Throws if it failed. */
    static List<String> output(List<String> options, Class<?> main, Object... arguments)
            throws IOException, InterruptedException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        for (Object argument : arguments) command.add(argument.toString());
        Process child = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> lines = child.inputReader().readAllLines();
        if (child.waitFor() != 0) throw new IllegalStateException("this run failed: " + String.join(" ", command));
        return lines;
    }
}
