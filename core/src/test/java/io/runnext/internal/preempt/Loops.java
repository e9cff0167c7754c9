package io.runnext.internal.preempt;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loops as javac writes them, for tests to rewrite. It refers only to the JDK, so that any loader can define it. */
public final class Loops implements Serializable {
    public static int turns;

    static {
        while (turns != 0) turns--;
    }

    private Loops() {}

    public static int counted(int[] values) {
        int sum = 0;
        for (int value : values) sum += value;
        for (int i = values.length - 1; i >= 0; i--) sum += Math.abs(values[i]);
        for (int i = 0; i < values.length; i += sum) sum++;
        return sum;
    }

    public static int countedInCounted(int[][] rows) {
        int sum = 0;
        for (int[] row : rows) {
            for (int value : row) sum += value;
        }
        return sum;
    }

    public static void countedAroundCall(Runnable work) {
        for (int i = 0; i < 1000; i++) work.run();
    }

    public static void counterThatWraps(int limit) {
        for (int i = 0; i < limit; i++) {
            if (i == 5) i = 0;
        }
    }

    public static long longCounter(long limit) {
        long sum = 0;
        for (long i = 0; i < limit; i++) sum ^= i;
        return sum;
    }

    public static int iterators(List<List<String>> rows) {
        int sum = 0;
        for (List<String> row : rows) {
            for (String cell : row) sum += cell.length();
        }
        return sum;
    }

    /** Goes round its outer loop only once. */
    public static void serve(AtomicBoolean stop) {
        while (!stop.get()) spin(stop);
    }

    public static void spin(AtomicBoolean stop) {
        while (!stop.get()) turns++;
    }

    /** Loops at every depth up to a full stack, and returns how many of those loops threw. */
    @SuppressWarnings("InfiniteRecursion") // It is meant to fill the stack.
    public static int overflow() {
        int fromLoops;
        try {
            fromLoops = overflow();
        } catch (StackOverflowError full) {
            fromLoops = 0;
        }
        try {
            long left = 2;
            while (left != 0) {
                if (left-- < 0) Thread.onSpinWait(); // a call that is never made
            }
            return fromLoops;
        } catch (StackOverflowError fromLoop) {
            return fromLoops + 1;
        }
    }
}
