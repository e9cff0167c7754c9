package io.runnext.testkit;

import java.util.Arrays;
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

    /**
     * Runs the step again and again in a heap that starts full and gains less room each time than an initialiser needs,
     * so that the step meets the end of the heap at every stage. Afterwards the heap is free.
     */
    public static void runInTheLastBytes(Runnable step) {
        Object[] spare = new Object[200];
        Arrays.setAll(spare, _ -> new byte[1_000]);
        fill();
        for (int i = 0; i < spare.length; i++) {
            spare[i] = Block.class;
            step.run();
        }
        release();
        System.gc();
    }

    private static void take(int blockSize) {
        try {
            while (true) blocks = new Block(blocks, blockSize == 0 ? Block.class : new byte[blockSize]);
        } catch (OutOfMemoryError _) {
            // Smaller blocks may still fit.
        }
    }
}
