package io.runnext.internal.jdk;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;

/**
 * Makes a {@link StackOverflowError} happen before an operation instead of in the middle, where it would leave a lock
 * held or a wake-up half done.
 *
 * <p>The check calls a method that has kilobytes of local variables. The interpreter needs room for them on entry.
 * Compiled code inlines the method and keeps none of them, but tests the stack for the frames that it would become if
 * it were deoptimised, which the method's never-taken branch makes possible. So the check costs a load and a branch.
 */
public final class StackGuard {
    /** Slots of 8 bytes: more than the interpreter needs for the deepest path through a channel and the scheduler. */
    private static final int SLOTS = 500;

    private static final IntConsumer WIDE_FRAME = defineWideFrame();
    private static final BiFunction<Object, Object, Object> APART = OutOfLine.of((same, _) -> {
        check();
        return same;
    });

    @SuppressWarnings("FieldCanBeFinal") // a constant would let the compiler drop the branch
    private static int zero;

    private StackGuard() {}

    /** Throws {@link StackOverflowError} unless the stack has room for any one runnext operation. */
    public static void check() {
        WIDE_FRAME.accept(zero);
    }

    /**
     * The same, for code that an operation can reach halfway through. An inlined check is made on entry to the compiled
     * method around it, where no handler for it is in force.
     */
    public static void checkApart() {
        Object _ = APART.apply(APART, APART);
    }

    private static IntConsumer defineWideFrame() {
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(StackGuard.class.getName() + "$WideFrame"),
                        type -> type.withInterfaceSymbols(ClassDesc.of(IntConsumer.class.getName()))
                                .withMethodBody(
                                        "accept",
                                        MethodTypeDesc.of(CD_void, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.iload(1)
                                                .ifThen(never -> never.iconst_0()
                                                        .istore(SLOTS)
                                                        .aconst_null()
                                                        .athrow())
                                                .return_()));
        try {
            Class<?> type =
                    MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            return (IntConsumer) Internals.UNSAFE.allocateInstance(type);
        } catch (ReflectiveOperationException e) {
            throw Internals.missing(e);
        }
    }
}
