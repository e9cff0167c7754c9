package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.util.List;

/**
 * How virtual threads wait for monitors. Releasing one only flags a waiter; the JVM's unblocker thread then clears the
 * flag and submits it, some time later.
 */
public final class Monitors {
    private static final long FLAGGED = Internals.offset(VirtualThreads.TYPE, "onWaitingList");
    private static final Thread UNBLOCKER = findUnblocker();

    private Monitors() {}

    /** Returns once each of the threads whose monitor has been released is with its scheduler. */
    public static void awaitHandOffs(List<Thread> waiters) {
        for (Thread waiter : waiters) {
            while (UNSAFE.getBooleanVolatile(waiter, FLAGGED)) Carriers.yieldCore();
        }
        while (!isUnblockerIdle()) Carriers.yieldCore();
    }

    private static boolean isUnblockerIdle() {
        StackTraceElement[] stack = UNBLOCKER.getStackTrace();
        return stack.length == 0 || stack[0].getMethodName().equals("takeVirtualThreadListToUnblock");
    }

    private static Thread findUnblocker() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("VirtualThread-unblocker"))
                .findAny()
                .orElseThrow(() -> Internals.missing(new NoSuchFieldException("the virtual threads' unblocker")));
    }
}
