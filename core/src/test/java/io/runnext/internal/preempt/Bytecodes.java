package io.runnext.internal.preempt;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.Consumer;

/** Classes that javac would not write. Each has {@code static int run(int n)}, which loops n times and returns 0. */
final class Bytecodes {
    static final String NAME = "example.Subject";

    private Bytecodes() {}

    static byte[] subject(String name, int version, Consumer<CodeBuilder> body) {
        int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
        return ClassFile.of()
                .build(
                        ClassDesc.of(name),
                        type -> type.withFlags(ClassFile.ACC_PUBLIC)
                                .withVersion(version, 0)
                                .withMethodBody("run", MethodTypeDesc.of(CD_int, CD_int), flags, body));
    }

    static byte[] subject(Consumer<CodeBuilder> body) {
        return subject(NAME, ClassFile.latestMajorVersion(), body);
    }

    static byte[] plainLoop(String name) {
        return subject(
                name,
                ClassFile.latestMajorVersion(),
                code -> countDown(code, _ -> {}).iload(0).ireturn());
    }

    static int run(Class<?> subject, int turns) throws ReflectiveOperationException {
        return (int) subject.getMethod("run", int.class).invoke(null, turns);
    }

    static CodeBuilder countDown(CodeBuilder code, Consumer<CodeBuilder> body) {
        Label head = code.newBoundLabel();
        body.accept(code);
        return code.iinc(0, -1).iload(0).ifne(head);
    }

    static void fullStack(CodeBuilder code) {
        countDown(code.lconst_0().iconst_0(), _ -> {}).i2l().ladd().l2i().ireturn();
    }

    /** A frame names the head's instruction as the origin of an object that is not yet initialised. */
    static void allocationAtHead(CodeBuilder code) {
        countDown(
                code,
                body -> body.new_(CD_Object)
                        .iload(0)
                        .ifThen(CodeBuilder::nop)
                        .invokespecial(CD_Object, INIT_NAME, MTD_void));
        code.iload(0).ireturn();
    }

    /** Entered in the middle, as a resumed coroutine enters its loop. */
    static void twoEntries(CodeBuilder code) {
        Label middle = code.newLabel();
        code.iinc(0, 1).iload(0).ifgt(middle);
        countDown(code, body -> body.nop().labelBinding(middle));
        code.iload(0).ireturn();
    }

    static void tableSwitchAsBackEdge(CodeBuilder code) {
        Label head = code.newBoundLabel();
        Label done = code.newLabel();
        code.iinc(0, -1).iload(0).tableswitch(head, List.of(SwitchCase.of(-1, head), SwitchCase.of(0, done)));
        code.labelBinding(done).iload(0).ireturn();
    }

    static void lookupSwitchAsBackEdge(CodeBuilder code) {
        Label head = code.newBoundLabel();
        Label done = code.newLabel();
        code.iinc(0, -1).iload(0).iconst_1().imul();
        code.lookupswitch(head, List.of(SwitchCase.of(0, done), SwitchCase.of(1000, head)));
        code.labelBinding(done).iload(0).ireturn();
    }

    static void wideVariables(CodeBuilder code) {
        countDown(code.iconst_0().istore(300), body -> body.iinc(300, 1000).iinc(300, -1000));
        code.iload(300).ireturn();
    }

    static void subroutine(CodeBuilder code) {
        Label subroutine = code.newLabel();
        code.with(JsrInstruction.of(subroutine)).iload(0).ireturn();
        countDown(code.labelBinding(subroutine).astore(1), _ -> {}).with(RetInstruction.of(1));
    }

    /** A loop that fills a method of the given length. */
    static byte[] ofLength(int length) {
        return subject(code -> {
            Label head = code.newBoundLabel();
            Label again = code.newLabel();
            code.iinc(0, -1).iload(0).ifne(again).iload(0).ireturn().labelBinding(again);
            int used = 9 + (length > Short.MAX_VALUE ? 5 : 3);
            for (int i = used; i < length; i++) code.nop();
            code.goto_(head);
        });
    }
}
