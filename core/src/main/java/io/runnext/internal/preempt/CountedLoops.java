package io.runnext.internal.preempt;

import java.lang.classfile.Opcode;

/**
 * Recognises the loops that get no poll: those that step an {@code int} towards a bound and call nothing that may loop.
 * The JIT unrolls and vectorises them, which an armed poll would undo, and they end by themselves. A wrong answer costs
 * speed or leaves a loop to the scheduler's retake; it never changes a result.
 */
final class CountedLoops {
    /** Prefixes of the classes whose methods, as loops use them, compile to a few instructions. */
    private static final String[] LEAF_CLASSES = {
        "java/lang/Math",
        "java/lang/StrictMath",
        "java/lang/String",
        "java/lang/Char",
        "java/lang/Byte",
        "java/lang/Short",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/Float",
        "java/lang/Double",
        "java/lang/foreign/MemorySegment",
        "java/lang/invoke/VarHandle",
        "java/nio/ByteBuffer",
        "java/util/List",
        "java/util/ArrayList",
        "jdk/incubator/vector/",
        "kotlin/jvm/internal/Intrinsics"
    };

    private final Code code;
    private final Loop loop;

    // Sets of local variables, one bit each. Those past the 64th share bits.
    private long stepped;
    private long assigned;
    private long loadedSinceBranch;
    private long comparedAtExit;

    private CountedLoops(Code code, Loop loop) {
        this.code = code;
        this.loop = loop;
    }

    static boolean isCounted(Code code, Loop loop) {
        return new CountedLoops(code, loop).scan();
    }

    private boolean scan() {
        int previous = -1;
        for (int pc = loop.head(); pc <= loop.tail(); pc = code.next(pc)) {
            Opcode opcode = code.opcode(pc);
            Opcode.Kind kind = opcode.kind();
            if (kind == Opcode.Kind.INVOKE && !callsLeaf(pc)) return false;
            if (kind == Opcode.Kind.BRANCH) branch(pc, opcode);
            if (kind == Opcode.Kind.INCREMENT) stepped |= 1L << code.variable(pc);
            if (kind == Opcode.Kind.LOAD) loadedSinceBranch |= intVariable(pc, Opcode.ILOAD, Opcode.ILOAD_0);
            if (kind == Opcode.Kind.STORE) store(intVariable(pc, Opcode.ISTORE, Opcode.ISTORE_0), previous);
            previous = pc;
        }
        return (stepped & comparedAtExit & ~assigned) != 0;
    }

    private boolean callsLeaf(int pc) {
        ClassBytes file = code.file;
        int owner = file.firstReference(file.firstReference(file.u2(code.start + pc + 1)));
        for (String leaf : LEAF_CLASSES) {
            if (file.textStartsWith(owner, leaf)) return true;
        }
        return false;
    }

    private void branch(int pc, Opcode opcode) {
        boolean mayExit = pc == loop.tail() || !loop.contains(code.target(pc, 0));
        if (mayExit && comparesOrder(opcode)) comparedAtExit |= loadedSinceBranch;
        loadedSinceBranch = 0;
    }

    /** Counts {@code i += step} as a step, although only a constant one compiles to {@code iinc}. */
    private void store(long variable, int previous) {
        boolean sum = (loadedSinceBranch & variable) != 0 && code.opcode(previous) == Opcode.IADD;
        if (sum) stepped |= variable;
        else assigned |= variable;
        loadedSinceBranch = 0;
    }

    private static boolean comparesOrder(Opcode opcode) {
        return isBetween(opcode, Opcode.IFLT, Opcode.IFLE) || isBetween(opcode, Opcode.IF_ICMPLT, Opcode.IF_ICMPLE);
    }

    private static boolean isBetween(Opcode opcode, Opcode first, Opcode last) {
        return first.bytecode() <= opcode.bytecode() && opcode.bytecode() <= last.bytecode();
    }

    /** The variable of a load or store in its general form or one of its four short forms; none for other types. */
    private long intVariable(int pc, Opcode general, Opcode firstShort) {
        Opcode opcode = code.opcode(pc);
        if (opcode == general) return 1L << code.variable(pc);
        int variable = opcode.bytecode() - firstShort.bytecode();
        return variable >= 0 && variable < 4 ? 1L << variable : 0;
    }
}
