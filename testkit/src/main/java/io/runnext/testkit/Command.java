package io.runnext.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A command line under construction. */
public final class Command {
    private final List<String> words = new ArrayList<>();
    private final ProcessBuilder builder = new ProcessBuilder(words);

    private Command() {}

    /** Any program. */
    public static Command of(Object... words) {
        return new Command().add(words);
    }

    /** The JVM that runs the tests. */
    public static Command java(Mode mode) {
        return of(Path.of(System.getProperty("java.home"), "bin", "java"))
                .add(mode.options().toArray());
    }

    /** Appends words. */
    public Command add(Object... more) {
        for (Object word : more) {
            words.add(word.toString());
        }
        return this;
    }

    /** Appends the tests' own class path, a main class and its arguments. */
    public Command main(Class<?> mainClass, Object... arguments) {
        return add("-cp", System.getProperty("java.class.path"), mainClass.getName())
                .add(arguments);
    }

    /** Sets an environment variable. */
    public Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Sets the working folder. */
    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    /** Starts the program. Closing the result ends it. */
    public Child start() throws IOException {
        return new Child(builder);
    }

    /** Runs the program to its end. The test's time-out interrupts this, which ends the program. */
    public Child.Result run() throws IOException, InterruptedException {
        try (Child child = start()) {
            return child.await();
        }
    }
}
