package io.runnext.internal.jdk;

import java.util.List;
import java.util.stream.Stream;
import jdk.internal.vm.ThreadContainer;
import jdk.internal.vm.ThreadContainers;

/** The JDK's own lists of threads. Its root container keeps each virtual thread that no executor owns reachable. */
public final class ThreadTracking {
    private ThreadTracking() {}

    public static List<Thread> platformThreads() {
        return List.of(Internals.LANG.getAllThreads());
    }

    /** The virtual threads that the JDK can list, on whichever scheduler. */
    public static Stream<Thread> virtualThreads() {
        return within(ThreadContainers.root()).filter(Thread::isVirtual);
    }

    /** Lets a virtual thread be collected, until {@link #retain}. */
    public static void release(Thread virtual) {
        if (isInRoot(virtual)) ThreadContainers.root().remove(virtual);
    }

    public static void retain(Thread virtual) {
        if (!isInRoot(virtual)) return;
        ThreadContainers.root().add(virtual);
        // A thread that ends sets its state and then removes itself, so one of us removes it.
        if (VirtualThreads.isTerminated(virtual)) release(virtual);
    }

    private static boolean isInRoot(Thread virtual) {
        return ThreadContainers.trackAllThreads() && Internals.LANG.threadContainer(virtual) == ThreadContainers.root();
    }

    private static Stream<Thread> within(ThreadContainer container) {
        return Stream.concat(container.threads(), container.children().flatMap(ThreadTracking::within));
    }
}
