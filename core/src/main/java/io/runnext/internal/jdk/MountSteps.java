package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static io.runnext.internal.jdk.VirtualThreads.CONTINUATION;
import static io.runnext.internal.jdk.VirtualThreads.TYPE;

import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.annotation.ChangesCurrentThread;

/** The steps of {@link Mounting}. It runs as an {@link Annotated} copy, or the compiler would mistake the current thread. */
final class MountSteps implements Consumer<Thread> {
    private static final long CARRIER = Internals.offset(TYPE, "carrierThread");
    private static final long INTERRUPTED = Internals.offset(Thread.class, "interrupted");
    private static final long INTERRUPT_LOCK = Internals.offset(Thread.class, "interruptLock");
    private static final MethodHandle TELL_MOUNT = Internals.method(TYPE, "notifyJvmtiMount", boolean.class);
    private static final MethodHandle TELL_UNMOUNT = Internals.method(TYPE, "notifyJvmtiUnmount", boolean.class);
    private static final MethodHandle SET_CURRENT = Internals.method(Thread.class, "setCurrentThread", Thread.class);
    private static final MethodHandle SET_INTERRUPT = Internals.method(Thread.class, "setInterrupt");
    private static final MethodHandle CLEAR_INTERRUPT = Internals.method(Thread.class, "clearInterrupt");
    private static final MethodHandle AFTER_YIELD = Internals.method(TYPE, "afterYield");
    private static final MethodHandle AFTER_DONE = Internals.method(TYPE, "afterDone");

    /** Runs a thread that the caller has marked as running. */
    @Override
    @ChangesCurrentThread
    public void accept(Thread thread) {
        Object carrier = Carriers.current();
        try {
            if (isInterrupted(carrier)) CLEAR_INTERRUPT.invokeExact(carrier); // it is not this thread's
            TELL_MOUNT.invokeExact((Object) thread, true);
            UNSAFE.putReferenceVolatile(thread, CARRIER, carrier);
            if (isInterrupted(thread)) SET_INTERRUPT.invokeExact(carrier);
            SET_CURRENT.invokeExact(carrier, (Object) thread);
            Continuation continuation = (Continuation) UNSAFE.getReference(thread, CONTINUATION);
            try {
                continuation.run();
            } finally {
                SET_CURRENT.invokeExact(carrier, carrier);
                UNSAFE.putReferenceRelease(thread, CARRIER, null);
                TELL_UNMOUNT.invokeExact((Object) thread, false);
                if (continuation.isDone()) AFTER_DONE.invokeExact((Object) thread);
                else AFTER_YIELD.invokeExact((Object) thread);
            }
            if (isInterrupted(thread) || isInterrupted(carrier)) clearInterrupt(thread, carrier);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** The lock waits out an interrupter that still took the carrier for the thread's. */
    private static void clearInterrupt(Thread thread, Object carrier) throws Throwable {
        synchronized (UNSAFE.getReference(thread, INTERRUPT_LOCK)) {
            CLEAR_INTERRUPT.invokeExact(carrier);
        }
    }

    private static boolean isInterrupted(Object thread) {
        return UNSAFE.getBooleanVolatile(thread, INTERRUPTED);
    }
}
