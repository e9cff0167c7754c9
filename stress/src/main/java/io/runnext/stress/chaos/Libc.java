package io.runnext.stress.chaos;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Calls into the C library, which no scheduler can see into. */
public final class Libc {
    private static final MethodHandle USLEEP = function("usleep", FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));

    private Libc() {}

    /** The function of that name. */
    @SuppressWarnings("restricted") // the JVMs under test enable native access
    public static MethodHandle function(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
    }

    static void sleep(int micros) {
        try {
            USLEEP.invokeExact(micros);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
