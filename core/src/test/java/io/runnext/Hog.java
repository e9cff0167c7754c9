package io.runnext;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.math.BigInteger;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The ways in which a goroutine keeps its carrier. Those that block do so for good; use them in a child JVM. */
enum Hog {
    RECURSION,
    JDK_COMPUTATION,
    YIELD_LOOP,
    NATIVE_SLEEP,
    SILENT_PIPE,
    CLASS_INITIALISER,
    /** Last, because nothing ends it. */
    EMPTY_LOOP;

    @SuppressWarnings("restricted") // a native call is the point
    private static final MethodHandle USLEEP = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("usleep"),
                    FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));

    /** What a JVM needs to use this class without a warning. */
    static final String OPTION = "--enable-native-access=ALL-UNNAMED";

    private static final class NeverInitialised {
        static {
            new Semaphore(0).acquireUninterruptibly();
        }

        static void touch() {}
    }

    void run(AtomicBoolean stop) throws IOException {
        switch (this) {
            case RECURSION -> recurse(1_000, stop);
            case JDK_COMPUTATION -> {
                BigInteger large = BigInteger.ONE.shiftLeft(100_000).subtract(BigInteger.ONE);
                boolean _ = Stream.generate(() -> large.multiply(large)).anyMatch(_ -> stop.get());
            }
            case YIELD_LOOP -> {
                while (!stop.get()) Thread.yield();
            }
            case NATIVE_SLEEP -> sleepNatively(Duration.ofMinutes(30));
            case SILENT_PIPE -> new FileInputStream(FileDescriptor.in).read();
            case CLASS_INITIALISER -> NeverInitialised.touch();
            case EMPTY_LOOP -> {
                while (true) {}
            }
        }
    }

    static void sleepNatively(Duration duration) {
        try {
            USLEEP.invokeExact((int) TimeUnit.MICROSECONDS.convert(duration));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private static void recurse(int depth, AtomicBoolean stop) {
        if (depth == 0 || stop.get()) return;
        recurse(depth - 1, stop);
        recurse(depth - 1, stop);
    }
}
