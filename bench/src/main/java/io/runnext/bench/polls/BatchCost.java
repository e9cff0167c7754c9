package io.runnext.bench.polls;

import io.runnext.Scheduler;
import io.runnext.bench.plan.Side;
import io.runnext.bench.workload.Work;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Measures what preemption costs a batch of computations: {@code BatchCost RUNNEXT_JAR [TASKS]}. Each side runs the
 * same fixed work, about 50 ms a task, in a JVM of its own.
 */
public final class BatchCost {
    private static final Duration TASK = Duration.ofMillis(50);
    private static final int CALIBRATION_UNITS = 500_000;

    private BatchCost() {}

    /** Runs the comparison and prints its table. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length < 1 || arguments.length > 2) {
            System.err.println("usage: BatchCost RUNNEXT_JAR [TASKS]");
            System.exit(2);
        }
        int tasks = arguments.length == 2 ? Integer.parseInt(arguments[1]) : 2_000;
        int units = unitsPerTask();
        System.out.printf("%-8s %8s %9s %8s%n", "side", "seconds", "over jdk", "threads");
        Result stock = null;
        for (Side side : List.of(Side.JDK, Side.LIBRARY, Side.AGENT)) {
            List<String> options = side.jvmOptions(Path.of(arguments[0]));
            Result result = Result.parse(
                    Fork.output(options, Batch.class, side.name(), tasks, units).getFirst());
            if (stock == null) stock = result;
            if (result.checksum != stock.checksum) throw new IllegalStateException(side + " computed another result");
            System.out.printf(
                    "%-8s %8.2f %9.3f %8d%n",
                    side, (double) result.nanos / 1e9, (double) result.nanos / (double) stock.nanos, result.threads);
        }
    }

    private static int unitsPerTask() {
        long fastest = Long.MAX_VALUE;
        for (int i = 0; i < 20; i++) {
            long start = System.nanoTime();
            if (Work.times(CALIBRATION_UNITS, 1) == 0) throw new IllegalStateException("xorshift never reaches zero");
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return Math.toIntExact(CALIBRATION_UNITS * TASK.toNanos() / fastest);
    }

    private record Result(long nanos, int threads, long checksum) {
        static Result parse(String line) {
            String[] fields = line.split(" ", -1);
            return new Result(Long.parseLong(fields[0]), Integer.parseInt(fields[1]), Long.parseLong(fields[2]));
        }
    }

    /** One side's program. It takes the side, the number of tasks and their units of work, and prints a result. */
    static final class Batch {
        private Batch() {}

        static void main(String[] arguments) throws InterruptedException {
            Executor executor = Side.valueOf(arguments[0]) == Side.LIBRARY
                    ? Scheduler.getDefault().executor()
                    : Thread::startVirtualThread;
            int tasks = Integer.parseInt(arguments[1]);
            int units = Integer.parseInt(arguments[2]);
            var checksum = new AtomicLong();
            var done = new CountDownLatch(tasks);
            long start = System.nanoTime();
            for (int i = 1; i <= tasks; i++) {
                long seed = i;
                executor.execute(() -> {
                    checksum.addAndGet(Work.times(units, seed));
                    done.countDown();
                });
            }
            done.await();
            long nanos = System.nanoTime() - start;
            System.out.println(nanos + " " + ManagementFactory.getThreadMXBean().getPeakThreadCount() + " " + checksum);
        }
    }
}
