package io.runnext.internal.preempt;

import java.lang.classfile.Opcode;

/** One method's Code attribute, read in place. A "pc" counts bytes from the first instruction. */
final class Code {
    static final int HANDLER_SIZE = 8;

    private static final Opcode[] OPCODES = new Opcode[256];
    private static final int WIDE = 0xc4;
    /** Zero where the size depends on the operands. */
    private static final byte[] SIZES = new byte[256];

    private static final boolean[] BRANCHES = new boolean[256];

    static {
        for (Opcode opcode : Opcode.values()) {
            if (opcode.isWide()) continue;
            int bytecode = opcode.bytecode();
            OPCODES[bytecode] = opcode;
            SIZES[bytecode] = (byte) Math.max(0, opcode.sizeIfFixed());
            BRANCHES[bytecode] = opcode.kind() == Opcode.Kind.BRANCH || isSubroutineCall(opcode) || isSwitch(opcode);
        }
    }

    final ClassBytes file;
    final int attribute;
    /** The file offset of the first instruction. */
    final int start;

    final int length;

    Code(ClassBytes file, int attribute) {
        this.file = file;
        this.attribute = attribute;
        start = attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE + 8;
        length = file.s4(start - 4);
    }

    static boolean isSubroutineCall(Opcode opcode) {
        return opcode == Opcode.JSR || opcode == Opcode.JSR_W;
    }

    private static boolean isSwitch(Opcode opcode) {
        return opcode == Opcode.TABLESWITCH || opcode == Opcode.LOOKUPSWITCH;
    }

    /** The file offset of the count of exception handlers. */
    int handlersOffset() {
        return start + length;
    }

    /** The file offset of the count of the code's own attributes. */
    int attributesOffset() {
        return handlersOffset() + 2 + HANDLER_SIZE * file.u2(handlersOffset());
    }

    /** The instruction's opcode, without any {@code wide} prefix. */
    Opcode opcode(int pc) {
        return OPCODES[file.u1(start + pc + (isWide(pc) ? 1 : 0))];
    }

    private boolean isWide(int pc) {
        return file.u1(start + pc) == WIDE;
    }

    /** The local variable of an {@code iload}, {@code istore} or {@code iinc} that spells it out. */
    int variable(int pc) {
        return isWide(pc) ? file.u2(start + pc + 2) : file.u1(start + pc + 1);
    }

    int next(int pc) {
        int size = SIZES[file.u1(start + pc)];
        if (size > 0) return pc + size;
        Opcode opcode = opcode(pc);
        if (isWide(pc)) return pc + (opcode == Opcode.IINC ? 6 : 4);
        if (!isSwitch(opcode)) throw new IllegalArgumentException("unknown opcode");
        int cases = targetCount(pc) - 1;
        if (cases < 0 || cases > length) throw new IllegalArgumentException("malformed switch");
        return switchOperands(pc) + (opcode == Opcode.TABLESWITCH ? 12 + 4 * cases : 8 + 8 * cases);
    }

    boolean isBranch(int pc) {
        return BRANCHES[file.u1(start + pc)];
    }

    /** The first instruction at or after {@code pc} that has targets, or the code's length. */
    int nextBranch(int pc) {
        // Every instruction of every loaded class passes through this loop, so it makes no call in the common case.
        byte[] bytes = file.bytes;
        while (pc < length) {
            int bytecode = bytes[start + pc] & 0xff;
            if (BRANCHES[bytecode]) return pc;
            int size = SIZES[bytecode];
            pc = size > 0 ? pc + size : next(pc);
        }
        return length;
    }

    /** How many targets a branch has. A switch's default is its first. */
    int targetCount(int pc) {
        Opcode opcode = opcode(pc);
        if (!isSwitch(opcode)) return 1;
        int operands = start + switchOperands(pc);
        int first = file.s4(operands + 4);
        return 1 + (opcode == Opcode.TABLESWITCH ? file.s4(operands + 8) - first + 1 : first);
    }

    int target(int pc, int index) {
        int operand = start + targetOperand(pc, index);
        return pc + (hasShortTarget(pc) ? (short) file.u2(operand) : file.s4(operand));
    }

    boolean hasShortTarget(int pc) {
        return SIZES[file.u1(start + pc)] == 3;
    }

    /** The pc of the bytes that hold the distance to a target. */
    int targetOperand(int pc, int index) {
        Opcode opcode = opcode(pc);
        if (!isSwitch(opcode)) return pc + 1;
        if (index == 0) return switchOperands(pc);
        return switchOperands(pc) + 12 + (index - 1) * (opcode == Opcode.TABLESWITCH ? 4 : 8);
    }

    private static int switchOperands(int pc) {
        return (pc + 4) & ~3;
    }
}
