package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.LANG;
import static io.runnext.internal.jdk.Internals.UNSAFE;
import static io.runnext.internal.jdk.VirtualThreads.PERMIT;

import java.lang.invoke.MethodHandle;
import jdk.internal.vm.StackableScope;
import org.jspecify.annotations.Nullable;

/**
 * What a thread inherits from its parent and gathers while it runs. Moving it in and out lets one virtual thread serve
 * many goroutines. Every write follows a read that shows it to be needed, because most goroutines touch none of this.
 */
public final class ThreadContext {
    private static final long LOCALS = Internals.offset(Thread.class, "threadLocals");
    private static final long INHERITABLE = Internals.offset(Thread.class, "inheritableThreadLocals");
    private static final long LOADER = Internals.offset(Thread.class, "contextClassLoader");
    private static final long NAME = Internals.offset(Thread.class, "name");
    private static final long HANDLER = Internals.offset(Thread.class, "uncaughtExceptionHandler");
    static final long BINDINGS = Internals.offset(Thread.class, "scopedValueBindings");
    static final Object NO_BINDINGS = Internals.staticValue(Thread.class, "NEW_THREAD_BINDINGS");
    private static final MethodHandle INHERIT = Internals.method(
            ThreadLocal.class, "createInheritedMap", Internals.type("java.lang.ThreadLocal$ThreadLocalMap"));

    private record Inheritance(Object locals, @Nullable ClassLoader loader) {}

    private ThreadContext() {}

    /** What a child of the caller inherits. Without inheritable locals it is just the loader, so nothing is made. */
    public static @Nullable Object capture() {
        Thread parent = Thread.currentThread();
        Object locals = UNSAFE.getReference(parent, INHERITABLE);
        ClassLoader loader = parent.getContextClassLoader();
        if (locals == null) return loader;
        try {
            return new Inheritance((Object) INHERIT.invokeExact(locals), loader);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** Gives the calling virtual thread what {@link #capture} returned, and drops late interrupts and permits. */
    public static void enter(Thread self, @Nullable Object captured) {
        Object loader = captured;
        if (captured instanceof Inheritance inheritance) {
            UNSAFE.putReference(self, INHERITABLE, inheritance.locals);
            loader = inheritance.loader;
        }
        set(self, LOADER, loader);
        if (self.isInterrupted()) Thread.interrupted();
        if (UNSAFE.getBoolean(self, PERMIT)) UNSAFE.putBooleanVolatile(self, PERMIT, false);
    }

    /** Clears what a goroutine left on the calling virtual thread, as the end of a thread would. This may block. */
    public static void leave(Thread self) {
        StackableScope.popAll();
        set(self, LOCALS, null);
        set(self, INHERITABLE, null);
        set(self, HANDLER, null);
        set(self, NAME, "");
        if (set(self, BINDINGS, NO_BINDINGS)) LANG.setScopedValueCache(null);
    }

    /** Lets go of the last goroutine's class loader, before a thread idles. */
    public static void dropLoader(Thread self) {
        set(self, LOADER, ClassLoader.getSystemClassLoader());
    }

    private static boolean set(Thread thread, long field, @Nullable Object value) {
        if (UNSAFE.getReference(thread, field) == value) return false;
        UNSAFE.putReference(thread, field, value);
        return true;
    }
}
