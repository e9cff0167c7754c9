package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.LANG;
import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.lang.invoke.MethodHandle;

/** Passes one thread's scoped values on to a goroutine. {@link ThreadContext#leave} removes them again. */
public final class Bindings {
    private static final ScopedValue<Object> NEVER_BOUND = ScopedValue.newInstance();
    private static final MethodHandle RUN_WITH =
            Internals.method(Thread.class, "runWith", Object.class, Runnable.class);

    private Bindings() {}

    /** The caller's bindings. */
    public static Object capture() {
        // The JVM drops the field on a stack overflow, and a look-up recovers it from the stack.
        if (LANG.scopedValueBindings() == null && NEVER_BOUND.isBound()) throw new AssertionError();
        return LANG.scopedValueBindings();
    }

    /** Runs the whole work of a goroutine with what {@link #capture} returned. */
    public static void run(Object bindings, Runnable work) {
        if (bindings == ThreadContext.NO_BINDINGS) {
            work.run();
            return;
        }
        Thread self = Thread.currentThread();
        UNSAFE.putReference(self, ThreadContext.BINDINGS, bindings);
        LANG.setScopedValueCache(null);
        try {
            RUN_WITH.invokeExact((Object) self, bindings, (Object) work); // the frame from which the JVM recovers them
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
