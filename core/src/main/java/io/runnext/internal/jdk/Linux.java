package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * The system calls that we use for speed and that the JDK has no binding for. Linking is slow, so a background thread
 * does it when they are first wanted; until then, and on other systems, runnext does without.
 */
public final class Linux {
    public static final boolean IS_HOST = "Linux".equals(System.getProperty("os.name"));

    private static final boolean X64 = "amd64".equals(System.getProperty("os.arch"));
    private static final boolean ARM64 = "aarch64".equals(System.getProperty("os.arch"));

    private static final int OPENAT = X64 ? 257 : 56;
    private static final int READ = X64 ? 0 : 63;
    private static final int CLOSE = X64 ? 3 : 57;
    private static final int PRCTL = X64 ? 157 : 167;
    private static final int PPOLL = X64 ? 271 : 73;
    private static final int GETTID = X64 ? 186 : 178;
    private static final int SCHED_SETATTR = X64 ? 314 : 274;
    private static final int SCHED_GETATTR = X64 ? 315 : 275;
    private static final int MEMBARRIER = X64 ? 324 : 283;

    private static final int PR_SET_TIMERSLACK = 29;
    private static final int POLLIN = 1;
    private static final int CLOSE_ON_EXEC = 0x80000;

    /** Enough of a thread's status line to hold its number, name and state. */
    private static final int STATUS_BYTES = 64;

    private static final int MEMBARRIER_PRIVATE_EXPEDITED = 1 << 3;
    private static final int MEMBARRIER_REGISTER = 1 << 4;

    /** The layout of {@code struct sched_attr}. */
    private static final int ATTRIBUTES_SIZE = 48;

    private static final int POLICY_OFFSET = 4;
    private static final int FLAGS_OFFSET = 8;
    private static final int RUNTIME_OFFSET = 24;
    private static final int RESET_ON_FORK = 1;

    private static volatile boolean linked;
    private static volatile boolean canFence;

    private Linux() {}

    private static final class Binding {
        static final MethodHandle SYSCALL = bind();

        /** This skips the check that would ask users for --enable-native-access. */
        private static MethodHandle bind() {
            Linker linker = Linker.nativeLinker();
            var signature = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
            MethodHandle link = Internals.method(
                    Internals.type("jdk.internal.foreign.abi.AbstractLinker"),
                    "downcallHandle0",
                    FunctionDescriptor.class,
                    Linker.Option[].class);
            try {
                Linker.Option[] options = {Linker.Option.firstVariadicArg(1)};
                var unbound = (MethodHandle) link.invoke(linker, signature, options);
                return MethodHandles.insertArguments(
                        unbound, 0, linker.defaultLookup().findOrThrow("syscall"));
            } catch (Throwable e) {
                throw Internals.unchecked(e);
            }
        }
    }

    /** Links the calls. This loads classes, so no scheduler thread may call it. */
    public static void link() {
        if (!IS_HOST || !(X64 || ARM64)) return;
        // The JDK specialises a handle after some calls, which must not happen on a machine or under a spin lock.
        for (int i = 0; i < 256; i++) threadId();
        linked = true;
        canFence = call(MEMBARRIER, MEMBARRIER_REGISTER, 0, 0, 0) == 0
                && call(MEMBARRIER, MEMBARRIER_PRIVATE_EXPEDITED, 0, 0, 0) == 0;
    }

    /** Whether the methods below can be called. */
    public static boolean isLinked() {
        return linked;
    }

    /** Whether {@link #fenceAllThreads} can be called; a kernel or sandbox may not offer it. */
    public static boolean canFenceAllThreads() {
        return canFence;
    }

    /** Makes every running thread of the process pass a full memory fence. It takes a few microseconds. */
    public static void fenceAllThreads() {
        // Once it has worked, it fails only while the kernel is short of memory.
        while (call(MEMBARRIER, MEMBARRIER_PRIVATE_EXPEDITED, 0, 0, 0) != 0) Carriers.doze(20_000);
    }

    /** The kernel's number for the calling thread. */
    public static int threadId() {
        return (int) call(GETTID, 0, 0, 0, 0);
    }

    /**
     * Whether the kernel says that one of our threads runs or waits for a core; false also if it will not say. This does
     * not use the JDK's files, which take locks that goroutines take too.
     */
    public static boolean wantsCore(int threadId) {
        String path = "/proc/self/task/".concat(Integer.toString(threadId)).concat("/stat\0");
        long buffer = UNSAFE.allocateMemory(STATUS_BYTES);
        for (int i = 0; i < path.length(); i++) UNSAFE.putByte(buffer + i, (byte) path.charAt(i));
        long file = call(OPENAT, -1, buffer, CLOSE_ON_EXEC, 0);
        long length = file < 0 ? 0 : call(READ, file, buffer, STATUS_BYTES, 0);
        if (file >= 0) call(CLOSE, file, 0, 0, 0);
        long state = length - 1; // it follows the name, which is in brackets
        while (state >= 2 && UNSAFE.getByte(buffer + state - 2) != ')') state--;
        boolean runnable = state >= 2 && UNSAFE.getByte(buffer + state) == 'R';
        UNSAFE.freeMemory(buffer);
        return runnable;
    }

    /** Stops the kernel from making the calling thread's timed waits 50 microseconds late. */
    public static void sharpenTimers() {
        call(PRCTL, PR_SET_TIMERSLACK, 1, 0, 0);
    }

    /**
     * Sets how long the kernel lets a thread run at a time; zero is the default. A thread that wakes with a shorter
     * slice than the running one's gets the core at once, but no larger share. Kernels before 6.12 ignore this, and so
     * do we for a thread with a special policy. Thread zero is the caller.
     */
    public static void setSlice(int threadId, long nanos) {
        long attributes = UNSAFE.allocateMemory(ATTRIBUTES_SIZE);
        if (call(SCHED_GETATTR, threadId, attributes, ATTRIBUTES_SIZE, 0) == 0
                && UNSAFE.getInt(attributes + POLICY_OFFSET) == 0) {
            UNSAFE.putLong(attributes + FLAGS_OFFSET, RESET_ON_FORK); // threads that it starts get the default
            UNSAFE.putLong(attributes + RUNTIME_OFFSET, nanos);
            call(SCHED_SETATTR, threadId, attributes, 0, 0);
        }
        UNSAFE.freeMemory(attributes);
    }

    /** Waits for less than a second. {@code scratch} is 24 bytes of native memory. */
    static boolean awaitReadable(int descriptor, long nanos, long scratch) {
        long timespec = scratch + 8;
        UNSAFE.putInt(scratch, descriptor);
        UNSAFE.putShort(scratch + 4, (short) POLLIN);
        UNSAFE.putLong(timespec, 0);
        UNSAFE.putLong(timespec + 8, nanos);
        return call(PPOLL, scratch, 1, timespec, 0) > 0;
    }

    private static long call(long number, long first, long second, long third, long fourth) {
        try {
            return (long) Binding.SYSCALL.invokeExact(number, first, second, third, fourth);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
