package io.runnext.testkit;

import org.jspecify.annotations.Nullable;

/** Fills the heap of a small JVM to its last bytes. One thread uses it at a time. */
public final class Ballast {
    @SuppressWarnings("UnusedVariable") // its parts keep the heap full
    private record Block(@Nullable Block next, Object bytes) {}

    private static volatile @Nullable Block blocks;

    private Ballast() {}

    /** Takes all free memory. */
    public static void fill() {
        for (int size = 1 << 18; size > 0; size /= 16) take(size);
        topUp();
    }

    /** Takes what has become free since. */
    public static void topUp() {
        take(0);
    }

    /** Gives it all back. */
    public static void release() {
        blocks = null;
    }

    private static void take(int blockSize) {
        try {
            while (true) blocks = new Block(blocks, blockSize == 0 ? Block.class : new byte[blockSize]);
        } catch (OutOfMemoryError _) {
            // Smaller blocks may still fit.
        }
    }
}
