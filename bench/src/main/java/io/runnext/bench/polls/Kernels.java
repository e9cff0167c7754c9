package io.runnext.bench.polls;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;

/**
 * The computations that polls could slow. A call of each takes several milliseconds, so the caller's loop
 * yields late and preemption arms the kernel's own loops, except tight ones that end before a retake. They only read their shared inputs.
 */
final class Kernels {
    private static final int MATRIX_SIZE = 384;

    private final Random random = new Random(1);
    private final int[] numbers = random.ints(4096).toArray();
    private final int[] unsorted = random.ints(10_000).toArray();
    private final double[][] matrix = new double[MATRIX_SIZE][];
    private final List<Integer> list = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final byte[] block = new byte[4096];

    Kernels() {
        for (int row = 0; row < MATRIX_SIZE; row++) {
            matrix[row] = random.doubles(MATRIX_SIZE).toArray();
        }
        for (int i = 0; i < 12_000_000; i++) list.add(i % 100);
        for (int i = 0; i < 300_000; i++) words.add(Long.toString(random.nextLong(1L << 40), Character.MAX_RADIX));
        random.nextBytes(block);
    }

    Map<String, LongSupplier> byName() {
        var kernels = new LinkedHashMap<String, LongSupplier>();
        kernels.put("vector-sum", this::vectorSum);
        kernels.put("vector-scale", this::vectorScale);
        kernels.put("matrix-multiply", this::matrixMultiply);
        kernels.put("list-iterator", this::listIterator);
        kernels.put("hash-map", this::hashMap);
        kernels.put("strings", this::strings);
        kernels.put("fnv-hash", this::fnvHash);
        kernels.put("insertion-sort", this::insertionSort);
        kernels.put("collatz", Kernels::collatz);
        kernels.put("recursion", () -> queens(12, 0, 0, 0));
        kernels.put("long-tight-loop", this::longTightLoop);
        return kernels;
    }

    private long vectorSum() {
        long total = 0;
        for (int pass = 0; pass < 50_000; pass++) {
            int sum = 0;
            for (int number : numbers) sum += number ^ pass;
            total += sum;
        }
        return total;
    }

    private long vectorScale() {
        float[] values = new float[numbers.length];
        for (int pass = 0; pass < 40_000; pass++) {
            for (int i = 0; i < values.length; i++) values[i] = values[i] * 0.5f + (float) numbers[i];
        }
        return (long) values[7];
    }

    private long matrixMultiply() {
        double[][] product = new double[MATRIX_SIZE][MATRIX_SIZE];
        for (int i = 0; i < MATRIX_SIZE; i++) {
            double[] target = product[i];
            for (int k = 0; k < MATRIX_SIZE; k++) {
                double factor = matrix[i][k];
                double[] row = matrix[k];
                for (int j = 0; j < MATRIX_SIZE; j++) target[j] += factor * row[j];
            }
        }
        return (long) product[7][7];
    }

    /** The worst case: a tiny loop that is not counted and outlasts several slices, so that it must be armed itself. */
    private long longTightLoop() {
        long sum = 0;
        for (long i = 0; i < 100_000_000; i++) sum += numbers[(int) i & 4095];
        return sum;
    }

    private long listIterator() {
        long sum = 0;
        for (int value : list) sum += value;
        return sum;
    }

    private long hashMap() {
        var counts = new HashMap<Integer, Integer>();
        for (String word : words) counts.merge(word.hashCode() & 0xfff, 1, Integer::sum);
        return counts.size();
    }

    private long strings() {
        long total = 0;
        var reversed = new StringBuilder();
        for (String word : words) {
            reversed.setLength(0);
            for (int i = word.length() - 1; i >= 0; i--) reversed.append(Character.toUpperCase(word.charAt(i)));
            total += reversed.indexOf("A");
        }
        return total;
    }

    private long fnvHash() {
        long hash = 0xcbf29ce484222325L;
        for (int pass = 0; pass < 1200; pass++) {
            for (byte value : block) hash = (hash ^ (value & 0xff)) * 0x100000001b3L;
        }
        return hash;
    }

    private long insertionSort() {
        int[] sorted = unsorted.clone();
        for (int next = 1; next < sorted.length; next++) {
            int value = sorted[next];
            int hole = next;
            for (; hole > 0 && sorted[hole - 1] > value; hole--) sorted[hole] = sorted[hole - 1];
            sorted[hole] = value;
        }
        return sorted[7];
    }

    private static long collatz() {
        long steps = 0;
        for (int start = 1; start < 40_000; start++) {
            for (long n = start; n != 1; n = (n & 1) == 0 ? n >> 1 : 3 * n + 1) steps++;
        }
        return steps;
    }

    private static long queens(int size, int columns, int left, int right) {
        int all = (1 << size) - 1;
        if (columns == all) return 1;
        long solutions = 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int place = Integer.lowestOneBit(free);
            solutions += queens(size, columns | place, (left | place) << 1, (right | place) >> 1);
        }
        return solutions;
    }
}
