package io.runnext.internal.support;

/**
 * A class whose initialiser runs out of memory is broken for good, for the application too. So work that nobody asked
 * for, and that may be the first to use a class, waits for room.
 */
public final class Headroom {
    private static final long NEEDED_BYTES = 2 << 20;

    private Headroom() {}

    /** Allocates nothing. Garbage counts as used, and other threads may take the room at any time. */
    public static boolean isInHeap() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() >= NEEDED_BYTES;
    }
}
