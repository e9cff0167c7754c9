package io.runnext.internal.preempt;

import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.Annotation;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Defines the class that polls call. It lives in {@code java.lang}, where every loader and module finds it and where
 * the JVM obeys its annotations:
 *
 * <pre>{@code
 * @ForceInline @Hidden
 * public static void poll(int site) {
 *     if (sites[(char) site].getTarget() != dormant && demand.get() != 0) callArmed((char) site);
 * }
 *
 * @ForceInline @Hidden
 * private static void callArmed(int site) {
 *     try {
 *         if ((boolean) yieldIfAsked.invokeExact()) yielded.accept(site);
 *     } catch (Throwable _) {
 *         // Out of stack or heap. The loop did not ask to yield, so it must not hear of that.
 *     }
 * }
 * }</pre>
 *
 * The fields are {@code @Stable} and each poll passes a constant, so the JIT folds the test and notes that the code
 * depends on the site's target. Unlike {@code invokedynamic}, this needs no linking for each loop and works in class
 * files of any age.
 *
 * <p>An armed poll's usual path is written out here because C2 inlines an ordinary method only if its caller's profile
 * is ripe, and these methods may reach compiled code before theirs is. A call left in makes a tight loop ten times
 * slower.
 */
final class PollHook {
    static final String METHOD_NAME = "poll";
    static final String METHOD_TYPE = "(I)V";

    private static final MethodTypeDesc TAKES_SITE = MethodTypeDesc.ofDescriptor(METHOD_TYPE);
    private static final ClassDesc INT_CONSUMER = ClassDesc.of(IntConsumer.class.getName());
    private static final ClassDesc ATOMIC_INTEGER = ClassDesc.of(AtomicInteger.class.getName());
    private static final String CALL_ARMED = "callArmed";
    private static final ClassDesc SITES = CD_CallSite.arrayType();

    private PollHook() {}

    /** Needs {@code java.lang} open to this module. */
    static Class<?> define(
            String name, Site[] sites, AtomicInteger demand, MethodHandle yieldIfAsked, IntConsumer yielded)
            throws ReflectiveOperationException {
        ClassDesc self = ClassDesc.of(name);
        byte[] bytes = ClassFile.of().build(self, type -> {
            type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC);
            addStableField(type, "sites", SITES);
            addStableField(type, "dormant", CD_MethodHandle);
            addStableField(type, "demand", ATOMIC_INTEGER);
            addStableField(type, "yieldIfAsked", CD_MethodHandle);
            addStableField(type, "yielded", INT_CONSUMER);
            addInlinedMethod(type, METHOD_NAME, ClassFile.ACC_PUBLIC, code -> writePoll(code, self));
            addInlinedMethod(type, CALL_ARMED, ClassFile.ACC_PRIVATE, code -> writeCallArmed(code, self));
        });
        Class<?> hook = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                .defineClass(bytes);
        set(hook, "sites", sites);
        set(hook, "dormant", Site.DORMANT);
        set(hook, "demand", demand);
        set(hook, "yieldIfAsked", yieldIfAsked);
        set(hook, "yielded", yielded);
        return hook;
    }

    /** Makes one armed call, so that no goroutine has to link it with its stack nearly full. */
    static void link(Class<?> hook, int site) throws ReflectiveOperationException {
        Method callArmed = hook.getDeclaredMethod(CALL_ARMED, int.class);
        callArmed.setAccessible(true);
        callArmed.invoke(null, site);
    }

    private static void writePoll(CodeBuilder code, ClassDesc self) {
        Label dormant = code.newLabel();
        code.getstatic(self, "sites", SITES).iload(0).i2c().aaload();
        code.invokevirtual(CD_CallSite, "getTarget", MethodTypeDesc.of(CD_MethodHandle));
        code.getstatic(self, "dormant", CD_MethodHandle).if_acmpeq(dormant);
        code.getstatic(self, "demand", ATOMIC_INTEGER);
        code.invokevirtual(ATOMIC_INTEGER, "get", MethodTypeDesc.of(CD_int)).ifeq(dormant);
        code.iload(0).i2c().invokestatic(self, CALL_ARMED, TAKES_SITE);
        code.labelBinding(dormant).return_();
    }

    private static void writeCallArmed(CodeBuilder code, ClassDesc self) {
        Label done = code.newLabel();
        Label failed = code.newLabel();
        code.exceptionCatchAll(code.startLabel(), done, failed);
        code.getstatic(self, "yieldIfAsked", CD_MethodHandle);
        code.invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(CD_boolean))
                .ifeq(done);
        code.getstatic(self, "yielded", INT_CONSUMER).iload(0).invokeinterface(INT_CONSUMER, "accept", TAKES_SITE);
        code.labelBinding(done).return_();
        code.labelBinding(failed).pop().return_();
    }

    private static void addInlinedMethod(ClassBuilder type, String name, int access, Consumer<CodeBuilder> body) {
        var hints = RuntimeVisibleAnnotationsAttribute.of(hint("ForceInline"), hint("Hidden"));
        type.withMethod(
                name,
                TAKES_SITE,
                access | ClassFile.ACC_STATIC,
                method -> method.with(hints).withCode(body));
    }

    private static void addStableField(ClassBuilder type, String name, ClassDesc fieldType) {
        type.withField(
                name,
                fieldType,
                field -> field.withFlags(ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC)
                        .with(RuntimeVisibleAnnotationsAttribute.of(hint("Stable"))));
    }

    private static Annotation hint(String name) {
        return Annotation.of(ClassDesc.of("jdk.internal.vm.annotation", name));
    }

    private static void set(Class<?> hook, String name, Object value) throws ReflectiveOperationException {
        Field field = hook.getDeclaredField(name);
        field.setAccessible(true);
        field.set(null, value);
    }
}
