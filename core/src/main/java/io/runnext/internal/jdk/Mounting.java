package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static io.runnext.internal.jdk.VirtualThreads.TYPE;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.Annotation;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.function.Consumer;
import jdk.internal.vm.Continuation;

/**
 * A shorter way to resume a virtual thread than its JDK task, which locks the thread's interrupt lock on every unmount.
 * That lock is a sixth of a switch, and serves only to keep an interrupt from landing on a carrier that the thread has
 * left. Here the carrier instead looks at the interrupt flag after it has left, and takes the lock only if that is set.
 * What happens to a thread once it has stopped is still the JDK's own code.
 *
 * <p>This depends on the order of steps inside the JDK, which no self-test can see. So it is used only on the update
 * whose source it was checked against; on others, {@link #resume} runs the JDK's task.
 *
 * <p><b>Ordering.</b> An interrupter, under the lock, sets the flag and then reads the carrier. We clear the carrier,
 * the JDK then writes the thread's volatile state, and we then read the flag. One of the two sees the other.
 */
public final class Mounting {
    private static final boolean CHECKED = Runtime.version().update() == 3;

    private Mounting() {}

    /** Runs the thread on the calling platform thread until it stops. Does nothing if it cannot run. */
    public static void resume(Thread thread, Runnable jdkTask) {
        if (CHECKED && VirtualThreads.claimToRun(thread)) Steps.resume(thread);
        else jdkTask.run();
    }

    private static final class Steps implements Consumer<Thread> {
        private static final long CONTINUATION = Internals.offset(TYPE, "cont");
        private static final long CARRIER = Internals.offset(TYPE, "carrierThread");
        private static final long INTERRUPTED = Internals.offset(Thread.class, "interrupted");
        private static final long INTERRUPT_LOCK = Internals.offset(Thread.class, "interruptLock");
        private static final MethodHandle TELL_MOUNT = Internals.method(TYPE, "notifyJvmtiMount", boolean.class);
        private static final MethodHandle TELL_UNMOUNT = Internals.method(TYPE, "notifyJvmtiUnmount", boolean.class);
        private static final MethodHandle SET_CURRENT =
                Internals.method(Thread.class, "setCurrentThread", Thread.class);
        private static final MethodHandle SET_INTERRUPT = Internals.method(Thread.class, "setInterrupt");
        private static final MethodHandle CLEAR_INTERRUPT = Internals.method(Thread.class, "clearInterrupt");
        private static final MethodHandle AFTER_YIELD = Internals.method(TYPE, "afterYield");
        private static final MethodHandle AFTER_DONE = Internals.method(TYPE, "afterDone");
        private static final Consumer<Thread> MOUNTED = asThreadChanging(new Steps());

        static void resume(Thread thread) {
            Thread carrier = Carriers.current();
            try {
                if (isInterrupted(carrier)) CLEAR_INTERRUPT.invokeExact((Object) carrier); // not this thread's
                try {
                    MOUNTED.accept(thread);
                } finally {
                    if (continuation(thread).isDone()) AFTER_DONE.invokeExact((Object) thread);
                    else AFTER_YIELD.invokeExact((Object) thread);
                }
                if (isInterrupted(thread) || isInterrupted(carrier)) {
                    synchronized (UNSAFE.getReference(thread, INTERRUPT_LOCK)) {
                        CLEAR_INTERRUPT.invokeExact((Object) carrier);
                    }
                }
            } catch (Throwable e) {
                throw Internals.unchecked(e);
            }
        }

        /** The part in which the current thread changes. It must not ask for the current thread. */
        @Override
        public void accept(Thread thread) {
            Object carrier = Carriers.current();
            try {
                TELL_MOUNT.invokeExact((Object) thread, true);
                UNSAFE.putReferenceVolatile(thread, CARRIER, carrier);
                if (isInterrupted(thread)) SET_INTERRUPT.invokeExact(carrier);
                SET_CURRENT.invokeExact(carrier, (Object) thread);
                try {
                    continuation(thread).run();
                } finally {
                    SET_CURRENT.invokeExact(carrier, carrier);
                    UNSAFE.putReferenceRelease(thread, CARRIER, null);
                    TELL_UNMOUNT.invokeExact((Object) thread, false);
                }
            } catch (Throwable e) {
                throw Internals.unchecked(e);
            }
        }

        private static Continuation continuation(Thread thread) {
            return (Continuation) UNSAFE.getReference(thread, CONTINUATION);
        }

        private static boolean isInterrupted(Thread thread) {
            return UNSAFE.getBooleanVolatile(thread, INTERRUPTED);
        }
    }

    /**
     * The compiler takes the current thread for a constant, except in methods with a certain annotation, which it never
     * inlines into others. It honours that only in the JDK's own classes, so we define one that calls the action.
     */
    @SuppressWarnings("unchecked") // the class is generated right here
    private static Consumer<Thread> asThreadChanging(Consumer<Thread> action) {
        var self = ClassDesc.of("java.lang.RunnextMount");
        var consumer = ClassDesc.of(Consumer.class.getName());
        var accept = MethodTypeDesc.of(CD_void, CD_Object);
        var annotation = Annotation.of(ClassDesc.of("jdk.internal.vm.annotation.ChangesCurrentThread"));
        byte[] bytes = ClassFile.of().build(self, type -> {
            type.withInterfaceSymbols(consumer).withField("action", consumer, ClassFile.ACC_FINAL);
            type.withMethod("accept", accept, ClassFile.ACC_PUBLIC, method -> {
                method.with(RuntimeVisibleAnnotationsAttribute.of(annotation));
                method.withCode(code -> {
                    code.aload(0).getfield(self, "action", consumer).aload(1);
                    code.invokeinterface(consumer, "accept", accept).return_();
                });
            });
        });
        try {
            Class<?> type = Internals.TRUSTED
                    .in(Thread.class)
                    .defineHiddenClass(bytes, true)
                    .lookupClass();
            Object wrapper = UNSAFE.allocateInstance(type);
            UNSAFE.putReference(wrapper, Internals.offset(type, "action"), action);
            return (Consumer<Thread>) wrapper;
        } catch (ReflectiveOperationException e) {
            throw Internals.missing(e);
        }
    }
}
