package io.runnext.internal.preempt;

import java.lang.classfile.Opcode;
import java.util.List;

/**
 * The polls to insert into one method, and where they move its code. A poll goes in front of a loop's first
 * instruction, and whatever pointed at that instruction points at the poll:
 *
 * <pre>
 *  0  sipush site
 *  3  invokestatic poll
 *  6  goto 12
 *  9  pop                 handles anything that the call throws
 * 10  nop; nop            a multiple of four keeps the padding of switches
 * </pre>
 *
 * The handler, or guard, hides a stack overflow from a loop that could not overflow before. A poll is only the call and
 * the padding in two cases. A loop that calls on every turn needs no guard, and one would keep C2 from rotating it,
 * which nearly halves the speed of a loop over an iterator. And catching empties the operand stack, so a guard needs a
 * frame that shows it to be empty already.
 */
final class Polls {
    static final int CALL_OFFSET = 3;
    static final int CALL_END = 6;
    static final int HANDLER_OFFSET = 9;
    static final int GUARDED_SIZE = 12;
    private static final int UNGUARDED_SIZE = 8;

    /** A poll in front of the instruction at {@code head}. */
    record Poll(int head, int site, boolean guarded) {
        int size() {
            return guarded ? GUARDED_SIZE : UNGUARDED_SIZE;
        }

        void write(ClassOutput out, int pollMethod) {
            int end = out.size() + size();
            out.u1(Opcode.SIPUSH.bytecode()).u2(site);
            out.u1(Opcode.INVOKESTATIC.bytecode()).u2(pollMethod);
            if (guarded) {
                out.u1(Opcode.GOTO.bytecode()).u2(GUARDED_SIZE - CALL_END);
                out.u1(Opcode.POP.bytecode());
            }
            while (out.size() < end) out.u1(Opcode.NOP.bytecode());
        }
    }

    /** Ordered by head. */
    final Poll[] all;

    Polls(List<Poll> polls) {
        all = polls.toArray(new Poll[0]);
    }

    /** Where a label moves to: before any poll at its pc. */
    int label(int pc) {
        int moved = pc;
        for (Poll poll : all) {
            if (poll.head >= pc) break;
            moved += poll.size();
        }
        return moved;
    }

    /** Where an instruction moves to: after any poll at its pc. */
    int instruction(int pc) {
        return label(pc + 1) - 1;
    }

    int guardedCount() {
        int count = 0;
        for (Poll poll : all) {
            if (poll.guarded) count++;
        }
        return count;
    }

    boolean isGuardedAt(int pc) {
        return instruction(pc) - label(pc) == GUARDED_SIZE;
    }
}
