package io.runnext.internal.preempt;

import java.lang.classfile.attribute.StackMapFrameInfo.VerificationTypeInfo;
import java.util.BitSet;

/**
 * A cursor over a method's stack map frames (JVMS 4.7.4). Frames are moved and never recomputed, which would take
 * loading classes.
 */
final class Frames {
    /** How many distances fit into the tag of each of the two short kinds, "same" and "one stack item". */
    private static final int SHORT_TAGS = 64;

    private static final int ONE_STACK_ITEM = 247;
    private static final int SAME = 251;
    private static final int FULL = 255;

    private final ClassBytes file;
    private int offset;
    private int left;

    private int pc = -1;
    /** The current frame's tag, in its long form. */
    private int tag;

    private Frames(ClassBytes file, int attribute) {
        this.file = file;
        left = file.u2(attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE);
        offset = attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE + 2;
    }

    /** The pcs at which a frame says that the operand stack is empty. */
    static BitSet emptyStacks(ClassBytes file, int attribute) {
        var empty = new BitSet();
        for (var frames = new Frames(file, attribute); frames.advance(); ) {
            frames.skipTypes(frames.readLocalCount());
            int stack = frames.readStackCount();
            frames.skipTypes(stack);
            if (stack == 0) empty.set(frames.pc);
        }
        return empty;
    }

    /** Writes the attribute's body with its frames moved, and two more for each guarded poll. */
    static void move(ClassBytes file, int attribute, Polls polls, int throwableClass, ClassOutput out) {
        var frames = new Frames(file, attribute);
        out.u2(frames.left + 2 * polls.guardedCount());
        int previous = -1;
        while (frames.advance()) {
            int moved = polls.label(frames.pc);
            out.u1(frames.tag).u2(moved - previous - 1);
            frames.moveTypes(frames.readLocalCount(), polls, out);
            frames.moveTypes(frames.readStackCount(), polls, out);
            previous = moved;
            if (polls.isGuardedAt(frames.pc)) {
                out.u1(ONE_STACK_ITEM).u2(Polls.HANDLER_OFFSET - 1);
                out.u1(VerificationTypeInfo.ITEM_OBJECT).u2(throwableClass);
                out.u1(SAME).u2(Polls.GUARDED_SIZE - Polls.HANDLER_OFFSET - 1);
                previous += Polls.GUARDED_SIZE;
            }
        }
    }

    /** Reads the next frame's tag and pc. Its locals and then its stack must be read before the next call. */
    private boolean advance() {
        if (left-- == 0) return false;
        tag = file.u1(offset++);
        if (tag < 2 * SHORT_TAGS) {
            pc += 1 + tag % SHORT_TAGS;
            tag = tag < SHORT_TAGS ? SAME : ONE_STACK_ITEM;
        } else {
            pc += 1 + readU2();
        }
        return true;
    }

    private int readLocalCount() {
        return tag == FULL ? readU2() : Math.max(0, tag - SAME);
    }

    private int readStackCount() {
        if (tag == FULL) return readU2();
        return tag == ONE_STACK_ITEM ? 1 : 0;
    }

    private void skipTypes(int count) {
        for (int i = 0; i < count; i++) {
            int type = file.u1(offset++);
            if (type >= VerificationTypeInfo.ITEM_OBJECT) offset += 2;
        }
    }

    private void moveTypes(int count, Polls polls, ClassOutput out) {
        if (tag == FULL) out.u2(count);
        for (int i = 0; i < count; i++) {
            int type = file.u1(offset++);
            out.u1(type);
            if (type == VerificationTypeInfo.ITEM_OBJECT) out.u2(readU2());
            if (type == VerificationTypeInfo.ITEM_UNINITIALIZED) out.u2(polls.instruction(readU2()));
        }
    }

    private int readU2() {
        offset += 2;
        return file.u2(offset - 2);
    }
}
