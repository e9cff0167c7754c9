package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Offers each socket wait of a virtual thread to us before the JDK's poller gets it.
 *
 * <p>The JDK waits in four steps: it notes the thread in a poller's map, registers the descriptor, parks once, and
 * deregisters. We replace each poller by a subclass that asks a predicate at the second and fourth step, and falls back
 * on the original. Its {@link WaiterMap} falls back on the original's map, so closing a socket wakes its waiter whoever
 * polls for it.
 */
public final class PollerHook {
    private static final Class<?> POLLER = Internals.type("sun.nio.ch.Poller");
    private static final ClassDesc POLLER_TYPE = ClassDesc.of(POLLER.getName());
    private static final ClassDesc PREDICATE = ClassDesc.of(IntPredicate.class.getName());

    /** Unique, in case several copies of runnext share a JVM. */
    private static final String NAME = "sun.nio.ch.RunnextPoller" + System.identityHashCode(PollerHook.class);

    private static final ClassDesc SELF = ClassDesc.of(NAME);

    private static final AtomicReference<@Nullable Pending> PENDING = new AtomicReference<>();

    private record Pending(Class<?> subclass, IntPredicate beginRead, IntPredicate beginWrite, IntPredicate end) {}

    private PollerHook() {}

    /**
     * Gets the hook ready, for {@link #installIfDue}. Each predicate gets the descriptor, on the waiting thread, and
     * returns whether the wait is ours.
     */
    public static void prepare(IntPredicate beginRead, IntPredicate beginWrite, IntPredicate end) {
        Class<?> subclass = Internals.LANG.defineClass(null, NAME, generate(), null, null);
        UNSAFE.ensureClassInitialized(WaiterMap.class); // sysmon may be the one to install
        PENDING.set(new Pending(subclass, beginRead, beginWrite, end));
    }

    /**
     * Installs the hook if the JDK has started its pollers, which it does at the first socket wait. Starting them
     * ourselves would make every program take 0.3 s longer to exit.
     */
    public static void installIfDue() {
        if (PENDING.get() != null && !UNSAFE.shouldBeInitialized(POLLER))
            install(Internals.staticValue(POLLER, "POLLERS"));
    }

    /**
     * Whether a thread that is starting is one of the JDK's endless pollers, which must not become a goroutine. If so,
     * the first socket wait is under way, and the hook is installed in time for it.
     */
    public static boolean interceptPollerStart(Thread thread) {
        if (!thread.getName().startsWith("SubPoller-") || !UNSAFE.shouldBeInitialized(POLLER)) return false;
        Object task = thread;
        for (Wrapper outer; task != null && (outer = Wrapper.of(task.getClass())) != null; )
            task = outer.contentOf(task);
        // The poller's task is a lambda of the object that holds all pollers, which is not published yet.
        if (task == null || task.getClass().getNestHost() != POLLER) return false;
        install(UNSAFE.getReference(task, Internals.offset(task.getClass(), "arg$1")));
        return true;
    }

    private static void install(Object pollers) {
        Pending hook = PENDING.getAndSet(null);
        if (hook == null) return;
        var readers = new Interception(hook.subclass, hook.beginRead, hook.end, WaiterMap.newTable());
        var writers = new Interception(hook.subclass, hook.beginWrite, hook.end, WaiterMap.newTable());
        readers.wrapAll(UNSAFE.getReference(pollers, Internals.offset(pollers.getClass(), "readPollers")));
        writers.wrapAll(UNSAFE.getReference(pollers, Internals.offset(pollers.getClass(), "writePollers")));
        long masterField = Internals.offset(pollers.getClass(), "masterPoller"); // serves Selector.select
        Object master = UNSAFE.getReference(pollers, masterField);
        var selectors = new Interception(hook.subclass, hook.beginRead, hook.end, new AtomicReferenceArray<>(0));
        if (master != null) UNSAFE.putReference(pollers, masterField, selectors.wrap(master, 0, 1));
    }

    /** How the pollers of one direction are wrapped. */
    private record Interception(
            Class<?> subclass, IntPredicate begin, IntPredicate end, AtomicReferenceArray<@Nullable Thread> table) {
        void wrapAll(Object array) {
            Object[] pollers = (Object[]) array;
            for (int i = 0; i < pollers.length; i++) pollers[i] = wrap(pollers[i], i, pollers.length);
        }

        @SuppressWarnings("unchecked") // the field's declared type
        Object wrap(Object original, int index, int count) {
            long mapField = Internals.offset(POLLER, "map");
            long ownerField = Internals.offset(POLLER, "owner");
            var map = new WaiterMap(
                    table, index, count, (Map<Integer, Thread>) UNSAFE.getReference(original, mapField), begin);
            try {
                Object wrapper = UNSAFE.allocateInstance(subclass);
                UNSAFE.putReference(wrapper, mapField, map);
                UNSAFE.putReference(wrapper, ownerField, UNSAFE.getReference(original, ownerField));
                UNSAFE.putReference(wrapper, Internals.offset(subclass, "original"), original);
                UNSAFE.putReference(wrapper, Internals.offset(subclass, "implRegister"), map);
                UNSAFE.putReference(wrapper, Internals.offset(subclass, "implDeregister"), end);
                UNSAFE.storeFence(); // the wrapper is published by a plain store
                return wrapper;
            } catch (InstantiationException e) {
                throw Internals.missing(e);
            }
        }
    }

    private static byte[] generate() {
        return ClassFile.of().build(SELF, type -> {
            type.withSuperclass(POLLER_TYPE).withField("original", POLLER_TYPE, 0);
            intercept(type, "implRegister", MethodTypeDesc.of(CD_void, CD_int));
            intercept(type, "implDeregister", MethodTypeDesc.of(CD_void, CD_int, CD_boolean));
            forward(type, "poll", MethodTypeDesc.of(CD_int, CD_int));
            forward(type, "fdVal", MethodTypeDesc.of(CD_int));
        });
    }

    /** Adds a predicate field, and a method of the same name that calls the original unless the predicate holds. */
    private static void intercept(ClassBuilder type, String name, MethodTypeDesc signature) {
        type.withField(name, PREDICATE, 0).withMethodBody(name, signature, 0, code -> {
            code.aload(0).getfield(SELF, name, PREDICATE).iload(1);
            code.invokeinterface(PREDICATE, "test", MethodTypeDesc.of(CD_boolean, CD_int));
            code.ifThen(CodeBuilder::return_);
            callOriginal(code, name, signature);
        });
    }

    private static void forward(ClassBuilder type, String name, MethodTypeDesc signature) {
        type.withMethodBody(name, signature, 0, code -> callOriginal(code, name, signature));
    }

    private static void callOriginal(CodeBuilder code, String name, MethodTypeDesc signature) {
        code.aload(0).getfield(SELF, "original", POLLER_TYPE);
        for (int i = 1; i <= signature.parameterCount(); i++) code.iload(i);
        code.invokevirtual(POLLER_TYPE, name, signature).return_(TypeKind.from(signature.returnType()));
    }
}
