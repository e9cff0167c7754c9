package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Collections;

/**
 * The system calls that sharpen timing and that the JDK has no binding for. Linking them is slow, so a background
 * thread does it when they are first wanted; until then, and on other systems, the scheduler does without.
 */
public final class Linux {
    public static final boolean IS_HOST = "Linux".equals(System.getProperty("os.name"));

    private static final int PR_SET_TIMERSLACK = 29;
    private static final int POLLIN = 1;

    private static volatile boolean linked;

    private Linux() {}

    private static final class Calls {
        static final MethodHandle PRCTL = bind("prctl");
        static final MethodHandle PPOLL = bind("ppoll");

        /** Binds four integer arguments, skipping the check that would ask users for --enable-native-access. */
        private static MethodHandle bind(String name) {
            Linker linker = Linker.nativeLinker();
            var signature = FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(4, JAVA_LONG).toArray(new MemoryLayout[0]));
            MethodHandle link = Internals.method(
                    Internals.type("jdk.internal.foreign.abi.AbstractLinker"),
                    "downcallHandle0",
                    FunctionDescriptor.class,
                    Linker.Option[].class);
            try {
                var unbound = (MethodHandle) link.invoke(linker, signature, new Linker.Option[0]);
                return MethodHandles.insertArguments(
                        unbound, 0, linker.defaultLookup().findOrThrow(name));
            } catch (Throwable e) {
                throw Internals.unchecked(e);
            }
        }
    }

    /** Links the calls and runs each once. This loads classes, so no scheduler thread may call it. */
    public static void link() {
        if (!IS_HOST || UNSAFE.addressSize() != Long.BYTES) return;
        long scratch = UNSAFE.allocateMemory(32);
        awaitReadable(-1, 0, scratch);
        UNSAFE.freeMemory(scratch);
        sharpenTimers();
        linked = true;
    }

    public static boolean isLinked() {
        return linked;
    }

    /** Stops the kernel from making the calling thread's timed waits 50 microseconds late. */
    public static void sharpenTimers() {
        try {
            long _ = (long) Calls.PRCTL.invokeExact((long) PR_SET_TIMERSLACK, 1L, 0L, 0L);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** Waits for less than a second. {@code scratch} is 24 bytes of native memory. */
    static boolean awaitReadable(int descriptor, long nanos, long scratch) {
        long timespec = scratch + 8;
        UNSAFE.putInt(scratch, descriptor);
        UNSAFE.putShort(scratch + 4, (short) POLLIN);
        UNSAFE.putLong(timespec, 0);
        UNSAFE.putLong(timespec + 8, nanos);
        try {
            return (int) (long) Calls.PPOLL.invokeExact(scratch, 1L, timespec, 0L) > 0;
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
