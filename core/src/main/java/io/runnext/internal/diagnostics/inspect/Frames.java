package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.Stacks;
import io.runnext.internal.scheduler.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads stacks, innermost frame first. */
final class Frames {
    private static final List<String> MACHINERY = List.of(
            "io.runnext.internal.",
            "java.lang.VirtualThread",
            "java.lang.System$",
            "jdk.internal.misc.",
            "jdk.internal.vm.");
    private static final String LOCK_SUPPORT = "java.util.concurrent.locks.LockSupport";

    private Frames() {}

    /** Leaves out how the thread was parked and how it was started, which is the same for all. */
    static List<StackTraceElement> trim(StackTraceElement[] stack) {
        int from = 0;
        int to = stack.length;
        while (from < to && (isMachinery(stack[from]) || isOwnPark(stack, from))) from++;
        while (to > from && isMachinery(stack[to - 1])) to--;
        return List.of(Arrays.copyOfRange(stack, from, to));
    }

    /** Names the JDK call in which a trimmed stack waits, such as {@code ReentrantLock.lock}. */
    static String waitingCall(List<StackTraceElement> stack, String otherwise) {
        String call = otherwise;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.startsWith("sun.nio.ch.")) return "IO wait";
            if (!type.startsWith("java.")) break;
            if (type.equals("java.lang.Thread") && frame.getMethodName().startsWith("sleep")) return "sleep";
            call = type.substring(Math.max(type.lastIndexOf('.'), type.lastIndexOf('$')) + 1) + "."
                    + frame.getMethodName();
            if (!isHelper(frame)) break;
        }
        return call;
    }

    /** Whether a thread that is not a goroutine waits in one of runnext's primitives. */
    static boolean waitsInRunnext(Thread thread) {
        return Stream.of(Stacks.of(thread))
                .anyMatch(frame -> frame.getClassName().equals(Waiter.class.getName()));
    }

    private static boolean isMachinery(StackTraceElement frame) {
        for (String prefix : MACHINERY) {
            if (frame.getClassName().startsWith(prefix)) return true;
        }
        return false;
    }

    private static boolean isOwnPark(StackTraceElement[] stack, int index) {
        return stack[index].getClassName().equals(LOCK_SUPPORT)
                && index + 1 < stack.length
                && isMachinery(stack[index + 1]);
    }

    /** Whether the frame only does the waiting for the call below it. */
    private static boolean isHelper(StackTraceElement frame) {
        String type = frame.getClassName();
        return frame.isNativeMethod()
                || type.equals(LOCK_SUPPORT)
                || type.contains("$")
                || type.contains(".AbstractQueued")
                || frame.getMethodName().endsWith("anagedBlock");
    }
}
