package io.runnext.internal.preempt;

import static java.lang.constant.ConstantDescs.CD_CallSite;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;

import java.lang.classfile.Annotation;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Defines the class that polls call. It lives in {@code java.lang}, where every loader and module finds it and where
 * the JVM obeys its annotations:
 *
 * <pre>{@code
 * @ForceInline @Hidden
 * public static void poll(int site) {
 *     if (sites[(char) site].getTarget() != dormant) callArmed((char) site);
 * }
 *
 * @ForceInline @Hidden
 * private static void callArmed(int site) {
 *     armed.accept(site);
 * }
 * }</pre>
 *
 * The fields are {@code @Stable} and each poll passes a constant, so the JIT folds the test and notes that the code
 * depends on the site's target. Unlike {@code invokedynamic}, this needs no linking for each loop and works in class
 * files of any age. All loops share these methods' profiles, and C2 does not inline a call that its caller rarely makes,
 * so {@code accept} has a caller of its own that always makes it.
 */
final class PollHook {
    static final String METHOD_NAME = "poll";
    static final String METHOD_TYPE = "(I)V";

    private static final MethodTypeDesc TAKES_SITE = MethodTypeDesc.ofDescriptor(METHOD_TYPE);
    private static final ClassDesc INT_CONSUMER = ClassDesc.of(IntConsumer.class.getName());
    private static final ClassDesc SITES = CD_CallSite.arrayType();

    private PollHook() {}

    /** Needs {@code java.lang} open to this module. */
    static Class<?> define(String name, Site[] sites, IntConsumer armed) throws ReflectiveOperationException {
        ClassDesc self = ClassDesc.of(name);
        byte[] bytes = ClassFile.of().build(self, type -> {
            type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC);
            addStableField(type, "sites", SITES);
            addStableField(type, "dormant", CD_MethodHandle);
            addStableField(type, "armed", INT_CONSUMER);
            addInlinedMethod(type, METHOD_NAME, ClassFile.ACC_PUBLIC, code -> writePoll(code, self));
            addInlinedMethod(
                    type,
                    "callArmed",
                    ClassFile.ACC_PRIVATE,
                    code -> code.getstatic(self, "armed", INT_CONSUMER)
                            .iload(0)
                            .invokeinterface(INT_CONSUMER, "accept", TAKES_SITE)
                            .return_());
        });
        Class<?> hook = MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                .defineClass(bytes);
        set(hook, "sites", sites);
        set(hook, "dormant", Site.DORMANT);
        set(hook, "armed", armed);
        return hook;
    }

    private static void writePoll(CodeBuilder code, ClassDesc self) {
        Label dormant = code.newLabel();
        code.getstatic(self, "sites", SITES).iload(0).i2c().aaload();
        code.invokevirtual(CD_CallSite, "getTarget", MethodTypeDesc.of(CD_MethodHandle));
        code.getstatic(self, "dormant", CD_MethodHandle).if_acmpeq(dormant);
        code.iload(0).i2c().invokestatic(self, "callArmed", TAKES_SITE);
        code.labelBinding(dormant).return_();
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
