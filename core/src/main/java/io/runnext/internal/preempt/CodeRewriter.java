package io.runnext.internal.preempt;

import io.runnext.internal.preempt.Polls.Poll;
import java.lang.classfile.Attributes;

/** Writes one method's Code attribute with polls inserted and everything that names a pc moved to match. */
final class CodeRewriter {
    private static final int LINE_SIZE = 4;
    private static final int VARIABLE_SIZE = 10;

    /** The indexes of the constants that polls use. */
    record Constants(int pollMethod, int throwableClass) {}

    private final ClassBytes file;
    private final Code code;
    private final Polls polls;
    private final Constants constants;
    private final ClassOutput out;

    CodeRewriter(Code code, Polls polls, Constants constants, ClassOutput out) {
        this.file = code.file;
        this.code = code;
        this.polls = polls;
        this.constants = constants;
        this.out = out;
    }

    void write() {
        int body = out.beginAttribute(code.attribute);
        int maxStack = code.attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE;
        // The site's number needs a slot, which a method has to spare wherever its stack is empty.
        int spare = polls.guardedCount() == polls.all.length ? 0 : 1;
        out.u2(Math.clamp(file.u2(maxStack) + spare, 1, Character.MAX_VALUE));
        out.u2(file.u2(maxStack + 2)).s4(polls.label(code.length));
        writeInstructions();
        writeHandlers();
        writeAttributes();
        out.endAttribute(body);
    }

    private void writeInstructions() {
        int start = out.size();
        int copied = 0;
        for (Poll poll : polls.all) {
            out.copy(code.start + copied, code.start + poll.head());
            poll.write(out, constants.pollMethod());
            copied = poll.head();
        }
        out.copy(code.start + copied, code.start + code.length);

        for (int pc = code.nextBranch(0); pc < code.length; pc = code.nextBranch(code.next(pc))) {
            int moved = polls.instruction(pc);
            for (int index = code.targetCount(pc) - 1; index >= 0; index--) {
                int operand = start + moved + code.targetOperand(pc, index) - pc;
                int distance = polls.label(code.target(pc, index)) - moved;
                if (code.hasShortTarget(pc)) out.setU2(operand, distance);
                else out.setS4(operand, distance);
            }
        }
    }

    /** The polls' handlers go first, because the first match wins. */
    private void writeHandlers() {
        out.u2(file.u2(code.handlersOffset()) + polls.guardedCount());
        for (Poll poll : polls.all) {
            if (!poll.guarded()) continue;
            int pc = polls.label(poll.head());
            out.u2(pc + Polls.CALL_OFFSET).u2(pc + Polls.CALL_END);
            out.u2(pc + Polls.HANDLER_OFFSET).u2(0);
        }
        int end = code.attributesOffset();
        for (int entry = code.handlersOffset() + 2; entry < end; entry += Code.HANDLER_SIZE) {
            out.u2(movedLabel(entry)).u2(movedLabel(entry + 2));
            out.u2(movedLabel(entry + 4)).u2(file.u2(entry + 6));
        }
    }

    private void writeAttributes() {
        int countOffset = out.size();
        out.u2(0);
        int kept = 0;
        int attribute = code.attributesOffset() + 2;
        for (int left = file.u2(attribute - 2); left > 0; left--) {
            if (writeAttribute(attribute)) kept++;
            attribute = file.attributeEnd(attribute);
        }
        out.setU2(countOffset, kept);
    }

    /** Keeps the attributes that the JVM reads. Any other would name stale pcs, and reflection sees none of them. */
    private boolean writeAttribute(int attribute) {
        int name = file.u2(attribute);
        boolean frames = file.textEquals(name, Attributes.NAME_STACK_MAP_TABLE);
        boolean lines = file.textEquals(name, Attributes.NAME_LINE_NUMBER_TABLE);
        boolean variables = file.textEquals(name, Attributes.NAME_LOCAL_VARIABLE_TABLE)
                || file.textEquals(name, Attributes.NAME_LOCAL_VARIABLE_TYPE_TABLE);
        if (!frames && !lines && !variables) return false;

        int body = out.beginAttribute(attribute);
        if (frames) Frames.move(file, attribute, polls, constants.throwableClass(), out);
        else writeDebugTable(attribute, variables ? VARIABLE_SIZE : LINE_SIZE);
        out.endAttribute(body);
        return true;
    }

    /** Each entry starts with a pc. In a variable's, the length of its scope follows. */
    private void writeDebugTable(int attribute, int entrySize) {
        int table = attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE;
        int end = file.attributeEnd(attribute);
        int shift = out.size() - table;
        out.copy(table, end);
        for (int entry = table + 2; entry < end; entry += entrySize) {
            int moved = movedLabel(entry);
            out.setU2(entry + shift, moved);
            if (entrySize == VARIABLE_SIZE) {
                out.setU2(entry + shift + 2, polls.label(file.u2(entry) + file.u2(entry + 2)) - moved);
            }
        }
    }

    private int movedLabel(int offset) {
        return polls.label(file.u2(offset));
    }
}
