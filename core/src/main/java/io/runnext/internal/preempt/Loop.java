package io.runnext.internal.preempt;

import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.List;

/**
 * The code from the target of a backward branch to the last branch to it. Every cycle of branches holds a backward one,
 * so this needs no control-flow graph and covers loops with several entries, such as Kotlin's coroutines have.
 *
 * @param head the pc of the target
 * @param tail the pc of the last branch
 */
record Loop(int head, int tail) {
    /** The method's loops, ordered by head. */
    static List<Loop> findAll(Code code) {
        List<Loop> loops = List.of();
        for (int pc = code.nextBranch(0); pc < code.length; pc = code.nextBranch(code.next(pc))) {
            for (int index = code.targetCount(pc) - 1; index >= 0; index--) {
                int target = code.target(pc, index);
                if (target > pc || Code.isSubroutineCall(code.opcode(pc))) continue;
                if (loops.isEmpty()) loops = new ArrayList<>();
                insert(loops, new Loop(target, pc));
            }
        }
        return loops;
    }

    private static void insert(List<Loop> loops, Loop loop) {
        int index = 0;
        while (index < loops.size() && loops.get(index).head < loop.head) index++;
        if (index < loops.size() && loops.get(index).head == loop.head) loops.set(index, loop);
        else loops.add(index, loop);
    }

    boolean contains(int pc) {
        return head <= pc && pc <= tail;
    }

    /** Whether a turn that does not leave the loop is sure to make a call. */
    boolean callsOnEveryTurn(Code code) {
        for (int pc = head; pc < tail; pc = code.next(pc)) {
            Opcode.Kind kind = code.opcode(pc).kind();
            if (kind == Opcode.Kind.INVOKE) return true;
            boolean onlyExits = kind == Opcode.Kind.BRANCH && !contains(code.target(pc, 0));
            if (code.isBranch(pc) && !onlyExits) return false;
        }
        return false;
    }

    /** How many of the others enclose this loop. */
    int depthAmong(List<Loop> loops) {
        int depth = 0;
        for (Loop other : loops) {
            if (other.head < head && other.contains(head)) depth++;
        }
        return depth;
    }

    boolean isInnermostAmong(List<Loop> loops) {
        for (Loop other : loops) {
            if (other.head > head && contains(other.head)) return false;
        }
        return true;
    }
}
