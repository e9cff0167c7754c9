package io.runnext.bench.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** One column of the table: a runtime, and the way in which it is started. */
public enum Side {
    /** Go. */
    GO,
    /** Stock virtual threads with {@code java.util.concurrent}. */
    JDK,
    /** Stock virtual threads with Jox's channels. */
    JOX,
    /** runnext without the agent. */
    LIBRARY,
    /** runnext with {@code -javaagent}, as {@code ./runnext run} starts it. */
    AGENT,
    /** runnext's channels on platform threads. */
    PLATFORM,
    /** runnext's channels on stock virtual threads that share one run queue. */
    GLOBAL;

    /** Whether leads are measured against this side. */
    public boolean isPeer() {
        return this == GO || this == JDK || this == JOX;
    }

    /** Whether this side runs on runnext's scheduler, and so has leads and targets. */
    public boolean isOurs() {
        return this == LIBRARY || this == AGENT;
    }

    /** The JVM options that make this side what it is. */
    public List<String> jvmOptions(Path runnextJar) {
        String opens = "--add-opens=java.base/java.lang=ALL-UNNAMED";
        String agent = "-javaagent:" + runnextJar;
        return switch (this) {
            case GO, JDK, JOX -> List.of();
            case LIBRARY, PLATFORM, GLOBAL -> List.of(opens);
            case AGENT -> List.of(agent);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
