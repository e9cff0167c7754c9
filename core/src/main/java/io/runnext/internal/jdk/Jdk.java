package io.runnext.internal.jdk;

import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that this JDK is one whose internals we know, and opens them to this module. */
public final class Jdk {
    /** The only feature release whose internals this package matches. */
    public static final int SUPPORTED_RELEASE = 25;

    private static volatile boolean opened;

    private Jdk() {}

    /** Throws, every time and with the remedy, unless the rest of this package can be used. */
    public static void require() {
        if (!opened) open();
    }

    /** Why runnext cannot run on the given feature release, or null if it can. */
    public static @Nullable String releaseProblem(int release) {
        if (release == SUPPORTED_RELEASE) return null;
        return "runnext needs JDK " + SUPPORTED_RELEASE + ", but this is JDK " + release;
    }

    private static void open() {
        String problem = releaseProblem(Runtime.version().feature());
        if (problem != null) throw new IllegalStateException(problem);
        Module base = Object.class.getModule();
        Module own = Jdk.class.getModule();
        if (!base.isOpen("java.lang", own)) {
            throw new IllegalStateException("runnext needs the JVM option --add-opens java.base/java.lang="
                    + (own.isNamed() ? own.getName() : "ALL-UNNAMED") + " (or -javaagent:runnext.jar)");
        }
        try {
            Method export = Module.class.getDeclaredMethod("implAddExports", String.class, Module.class);
            export.setAccessible(true);
            for (String name : List.of("jdk.internal.access", "jdk.internal.misc", "jdk.internal.vm")) {
                export.invoke(base, name, own);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("runnext cannot reach the internals of this JDK: " + e, e);
        }
        opened = true;
    }
}
