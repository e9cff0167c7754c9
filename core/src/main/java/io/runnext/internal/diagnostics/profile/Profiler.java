package io.runnext.internal.diagnostics.profile;

import java.io.IOException;

/** A profile that is being recorded. Any number may run at once. */
public interface Profiler {
    /** Stops, and returns the profile. Call it once. */
    byte[] finish() throws IOException;

    /** Samples of running Java code. Throws {@link IllegalStateException} if this JVM has no flight recorder. */
    static Profiler cpu() throws IOException {
        if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
            throw new IllegalStateException("a CPU profile needs the module jdk.jfr: add --add-modules jdk.jfr");
        }
        return new CpuProfiler();
    }

    /** Where goroutines wait for other goroutines. */
    static Profiler block() {
        return new WaitProfiler(false);
    }

    /** Where goroutines wait for locks. */
    static Profiler mutex() {
        return new WaitProfiler(true);
    }
}
