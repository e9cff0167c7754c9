package io.runnext.bench.polls;

import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.LongSupplier;

/**
 * Times every kernel in this JVM, on as many virtual threads as the argument says. Prints a line for each round: the
 * kernel, the nanoseconds per call, and the cores that the process used.
 */
final class KernelTimer {
    private static final Duration WARM_UP = Duration.ofMillis(700);
    private static final Duration ROUND = Duration.ofMillis(120);
    private static final int ROUNDS = 3;

    private KernelTimer() {}

    static void main(String[] arguments) throws InterruptedException, ExecutionException {
        int threads = Integer.parseInt(arguments[0]);
        var kernels = new Kernels().byName();
        System.gc(); // settles the inputs, so that no mode pays for moving them
        for (var kernel : kernels.entrySet()) {
            nanosPerCall(kernel.getValue(), threads, WARM_UP);
            for (int round = 0; round < ROUNDS; round++) {
                long start = System.nanoTime();
                long cpuAtStart = cpuNanos();
                double nanos = nanosPerCall(kernel.getValue(), threads, ROUND);
                double cores = (double) (cpuNanos() - cpuAtStart) / (double) (System.nanoTime() - start);
                System.out.println(kernel.getKey() + " " + nanos + " " + cores);
            }
        }
    }

    private static double nanosPerCall(LongSupplier kernel, int threads, Duration duration)
            throws InterruptedException, ExecutionException {
        long expected = kernel.getAsLong();
        long start = System.nanoTime();
        var runs = new ArrayList<FutureTask<Integer>>();
        for (int i = 0; i < threads; i++) {
            runs.add(new FutureTask<>(() -> callUntil(start + duration.toNanos(), kernel, expected)));
            Thread.startVirtualThread(runs.getLast());
        }
        int calls = 0;
        for (var run : runs) {
            if (run.get() == 0) throw new IllegalStateException("a thread never ran, so nothing was preempted");
            calls += run.get();
        }
        return (double) (System.nanoTime() - start) / calls;
    }

    private static int callUntil(long deadline, LongSupplier kernel, long expected) {
        int calls = 0;
        for (; System.nanoTime() - deadline < 0; calls++) {
            if (kernel.getAsLong() != expected) throw new IllegalStateException("a kernel changed its result");
        }
        return calls;
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
