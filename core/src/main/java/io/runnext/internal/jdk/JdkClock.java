package io.runnext.internal.jdk;

import static java.lang.constant.ConstantDescs.CD_long;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Points the {@code System.nanoTime} calls of the JDK's sleeps and timed waits at another clock. That needs the agent,
 * and is done only when a simulation first runs. Each of these waits keeps its deadline to one thread, so the clock may
 * differ from thread to thread. The class's monitor guards the writes.
 */
public final class JdkClock {
    private static final ClassDesc HOOK = ClassDesc.of("java.lang.RunnextClock");
    private static final ClassDesc SUPPLIER = ClassDesc.of(LongSupplier.class.getName());
    private static final MethodTypeDesc READING = MethodTypeDesc.of(CD_long);

    /** Each is also what a thread names as its blocker while it waits there. */
    private static final List<String> WAITS = List.of(
            "locks.AbstractQueuedSynchronizer",
            "locks.AbstractQueuedSynchronizer$ConditionObject",
            "locks.AbstractQueuedLongSynchronizer",
            "locks.AbstractQueuedLongSynchronizer$ConditionObject",
            "FutureTask",
            "CompletableFuture",
            "CompletableFuture$Signaller");

    private static @Nullable Instrumentation instrumentation;
    private static volatile List<Class<?>> redirected = List.of();

    private JdkClock() {}

    /** The agent calls this. It changes nothing yet. */
    public static synchronized void allowRedirection(Instrumentation agent) {
        instrumentation = agent;
    }

    /** Does nothing without the agent, or a second time. For other threads the clock must be the system's. */
    public static synchronized void redirect(LongSupplier clock) {
        Instrumentation agent = instrumentation;
        if (agent == null) return;
        instrumentation = null;
        List<Class<?>> classes = Stream.concat(
                        Stream.of(VirtualThreads.TYPE),
                        WAITS.stream().<Class<?>>map(name -> Internals.type("java.util.concurrent." + name)))
                .toList();
        try {
            defineHook(clock);
            agent.addTransformer(new Redirector(classes), true);
            agent.retransformClasses(classes.toArray(new Class<?>[0]));
        } catch (ReflectiveOperationException | UnmodifiableClassException e) {
            throw new IllegalStateException("cannot make the JDK's waits follow virtual time: " + e, e);
        }
        redirected = classes;
    }

    /** Whether the timed wait in which the thread has just stopped will accept the other clock's word for its end. */
    public static boolean governs(Thread waiting) {
        Object blocker = LockSupport.getBlocker(waiting);
        for (Class<?> type : redirected) {
            if (blocker == null || type.isInstance(blocker)) return true;
        }
        return false;
    }

    private static void defineHook(LongSupplier clock) throws ReflectiveOperationException {
        byte[] bytes = ClassFile.of()
                .build(
                        HOOK,
                        type -> type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                                .withField("clock", SUPPLIER, ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC)
                                .withMethodBody(
                                        "nanoTime",
                                        READING,
                                        ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                        code -> code.getstatic(HOOK, "clock", SUPPLIER)
                                                .invokeinterface(SUPPLIER, "getAsLong", READING)
                                                .lreturn()));
        Class<?> hook = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                .defineClass(bytes);
        Internals.TRUSTED.findStaticVarHandle(hook, "clock", LongSupplier.class).setVolatile(clock);
        var _ = clock.getAsLong(); // links it here, not inside some lock's wait
    }

    private record Redirector(List<Class<?>> classes) implements ClassFileTransformer {
        @Override
        public byte @Nullable [] transform(
                ClassLoader loader, String name, @Nullable Class<?> type, ProtectionDomain domain, byte[] bytes) {
            if (type == null || !classes.contains(type)) return null;
            // A virtual thread's other readings time its carrier, which waits in real time.
            ClassTransform transform = ClassTransform.transformingMethodBodies(
                    method -> type != VirtualThreads.TYPE || method.methodName().equalsString("sleepNanos"),
                    Redirector::redirect);
            return ClassFile.of().transformClass(ClassFile.of().parse(bytes), transform);
        }

        private static void redirect(CodeBuilder code, CodeElement element) {
            boolean readsClock = element instanceof InvokeInstruction call
                    && call.owner().name().equalsString("java/lang/System")
                    && call.name().equalsString("nanoTime");
            if (readsClock) code.invokestatic(HOOK, "nanoTime", READING);
            else code.with(element);
        }
    }
}
