package io.runnext.internal.support;

/**
 * Guards background work that nobody asked for. Such work may be the first to use a class, and a class whose
 * initialiser runs out of memory is broken for good, for the application too. So it waits for room, and keeps its
 * failures from the application's uncaught-exception handler, which may well end the JVM.
 *
 * <p><b>Ownership.</b> Any of the chore's threads sets {@code warned}. Two that fail at once may both warn.
 */
public final class Chore {
    private static final long NEEDED_BYTES = 2 << 20;

    private final String name;
    private volatile boolean warned;

    public Chore(String name) {
        this.name = name;
    }

    /** Allocates nothing. Garbage counts as used, and other threads may take the room at any time. */
    public static boolean hasRoom() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() >= NEEDED_BYTES;
    }

    /**
     * Warns of the first failure that is more than a lack of memory. Returns false if memory was lacking, for the work
     * or for the warning.
     */
    public boolean report(Throwable failure) {
        try {
            if (failure instanceof OutOfMemoryError) return false;
            // The + operator would link code, which is one more first use.
            if (!warned) new Warning(name.concat(" failed: ").concat(failure.toString())).print();
            warned = true;
            return true;
        } catch (OutOfMemoryError _) {
            return false;
        }
    }
}
