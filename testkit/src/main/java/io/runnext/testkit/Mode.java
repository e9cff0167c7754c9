package io.runnext.testkit;

import java.util.List;

/** The ways in which a JVM can use runnext, or not. */
public enum Mode {
    /** The JDK's own scheduler, and no flag. */
    STOCK,
    /** The library alone. */
    LIBRARY,
    /** The agent, and no other flag. */
    AGENT;

    /** The JVM options that select this mode. */
    public List<String> options() {
        return switch (this) {
            case STOCK -> List.of();
            case LIBRARY -> List.of("--add-opens=java.base/java.lang=ALL-UNNAMED");
            case AGENT -> List.of("-javaagent:" + Project.jar());
        };
    }
}
