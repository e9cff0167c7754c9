package io.runnext.internal.agent;

import java.lang.instrument.Instrumentation;

/** The agent's entry. It is compiled for Java 8, so that an old JVM gets a line of explanation instead of aborting. */
public final class Premain {
    private Premain() {}

    /** The JVM calls this before {@code main}. */
    public static void premain(String options, Instrumentation instrumentation) throws ReflectiveOperationException {
        Class<?> agent;
        try {
            agent = Class.forName("io.runnext.internal.agent.Agent");
        } catch (UnsupportedClassVersionError tooOld) {
            String why = "runnext: runnext needs JDK 25, but this is JDK "
                    + System.getProperty("java.specification.version");
            boolean required =
                    Boolean.parseBoolean(System.getProperty("runnext.required", System.getenv("RUNNEXT_REQUIRED")));
            System.err.println(
                    why + (required ? " (runnext.required is set)" : "; the JDK's own scheduler stays in place"));
            if (required) System.exit(1);
            return;
        }
        agent.getMethod("premain", String.class, Instrumentation.class).invoke(null, options, instrumentation);
    }
}
