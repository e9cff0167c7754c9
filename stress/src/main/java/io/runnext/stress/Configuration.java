package io.runnext.stress;

import io.runnext.stress.chaos.Chaos;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;

/** The JVMs on which the chaos run is tried. */
enum Configuration {
    G1("-XX:+UseG1GC"),
    SERIAL("-XX:+UseSerialGC"),
    PARALLEL("-XX:+UseParallelGC"),
    ZGC("-XX:+UseZGC"),
    COMPACT_HEADERS("-XX:+UseCompactObjectHeaders"),
    INTERPRETER("-Xint"),
    ONE_CPU("-XX:ActiveProcessorCount=1");

    private final String option;

    Configuration(String option) {
        this.option = option;
    }

    /** A JVM that runs the chaos run with these arguments. */
    Command chaos(Mode mode, Object... arguments) {
        return Command.java(mode)
                .add(option, "-Xmx512m", "--enable-native-access=ALL-UNNAMED")
                .main(Chaos.class, arguments);
    }
}
