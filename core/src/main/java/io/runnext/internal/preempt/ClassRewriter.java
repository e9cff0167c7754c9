package io.runnext.internal.preempt;

import io.runnext.internal.preempt.Polls.Poll;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds polls to one class. It appends constants and changes the code of the methods that loop, and copies every other
 * byte, so the class keeps its shape and its {@code serialVersionUID}.
 */
final class ClassRewriter {
    private static final int ADDED_CONSTANTS = 8;
    /** HotSpot never compiles a longer method, so polls must not push one past this. */
    private static final int COMPILER_LIMIT = 8000;
    /** Up to this length, the 16 bits of a branch reach every target. */
    private static final int BRANCH_LIMIT = Short.MAX_VALUE;

    private record Change(Code code, Polls polls) {}

    private final ClassBytes file;
    private final Sites sites;

    private ClassRewriter(ClassBytes file, Sites sites) {
        this.file = file;
        this.sites = sites;
    }

    /** Returns the class with polls, or null if it needs none, has no room for them or has them already. */
    static byte @Nullable [] addPolls(ClassBytes file, Sites sites) {
        if (file.poolCount() + ADDED_CONSTANTS > Character.MAX_VALUE) return null;
        var rewriter = new ClassRewriter(file, sites);
        List<Change> changes = rewriter.planChanges();
        if (changes.isEmpty() || file.hasText(sites.hookInternalName())) return null;
        return rewriter.write(changes);
    }

    private List<Change> planChanges() {
        var changes = new ArrayList<Change>();
        int method = file.methodsOffset() + 2;
        for (int left = file.u2(method - 2); left > 0; left--) {
            int attribute = file.findAttribute(method + ClassBytes.MEMBER_HEADER_SIZE, Attributes.NAME_CODE);
            if (attribute >= 0) {
                var code = new Code(file, attribute);
                List<Loop> loops = Loop.findAll(code);
                Polls polls = loops.isEmpty() ? null : planPolls(file.u2(method + 2), code, loops);
                if (polls != null) changes.add(new Change(code, polls));
            }
            method = file.memberEnd(method);
        }
        return changes;
    }

    private @Nullable Polls planPolls(int methodName, Code code, List<Loop> loops) {
        // A class initialiser pins its thread, so it could never yield.
        if (file.textEquals(methodName, ConstantDescs.CLASS_INIT_NAME)) return null;
        var polled = new ArrayList<Loop>();
        for (Loop loop : loops) {
            if (!loop.isInnermostAmong(loops) || !CountedLoops.isCounted(code, loop)) polled.add(loop);
        }
        int limit = code.length <= COMPILER_LIMIT ? COMPILER_LIMIT : BRANCH_LIMIT;
        if (polled.isEmpty() || code.length + polled.size() * Polls.GUARDED_SIZE > limit) return null;

        String className = file.name().replace('/', '.');
        String name = file.text(methodName);
        BitSet emptyStacks = emptyStacks(code);
        var polls = new ArrayList<Poll>();
        for (Loop loop : polled) {
            int site = sites.register(className, name, loop.depthAmong(loops), loop.isInnermostAmong(loops));
            boolean guarded = emptyStacks.get(loop.head()) && !loop.callsOnEveryTurn(code);
            polls.add(new Poll(loop.head(), site, guarded));
        }
        return new Polls(polls);
    }

    private BitSet emptyStacks(Code code) {
        int frames = file.findAttribute(code.attributesOffset(), Attributes.NAME_STACK_MAP_TABLE);
        boolean hasFrames = frames >= 0 && file.majorVersion() >= ClassFile.JAVA_6_VERSION;
        return hasFrames ? Frames.emptyStacks(file, frames) : new BitSet();
    }

    private byte[] write(List<Change> changes) {
        var out = new ClassOutput(file).copy(0, file.poolEnd);
        CodeRewriter.Constants constants = appendConstants(out);
        int copied = file.poolEnd;
        for (Change change : changes) {
            out.copy(copied, change.code.attribute);
            new CodeRewriter(change.code, change.polls, constants, out).write();
            copied = file.attributeEnd(change.code.attribute);
        }
        return out.copy(copied, file.bytes.length).toByteArray();
    }

    private CodeRewriter.Constants appendConstants(ClassOutput out) {
        int first = file.poolCount();
        out.setU2(ClassBytes.POOL_COUNT_OFFSET, first + ADDED_CONSTANTS);
        out.u1(PoolEntry.TAG_UTF8).text(sites.hookInternalName());
        out.u1(PoolEntry.TAG_CLASS).u2(first);
        out.u1(PoolEntry.TAG_UTF8).text(PollHook.METHOD_NAME);
        out.u1(PoolEntry.TAG_UTF8).text(PollHook.METHOD_TYPE);
        out.u1(PoolEntry.TAG_NAME_AND_TYPE).u2(first + 2).u2(first + 3);
        out.u1(PoolEntry.TAG_METHODREF).u2(first + 1).u2(first + 4);
        out.u1(PoolEntry.TAG_UTF8).text("java/lang/Throwable");
        out.u1(PoolEntry.TAG_CLASS).u2(first + 6);
        return new CodeRewriter.Constants(first + 5, first + 7);
    }
}
