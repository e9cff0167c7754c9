package io.runnext;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;

/** Runs a static method of a test class as the program of a child JVM. What it throws fails the program. */
final class Jvm {
    private Jvm() {}

    static Command command(Mode mode, List<String> options, Class<?> owner, String method, Object... arguments) {
        return Command.java(mode)
                .add(options.toArray())
                .main(Jvm.class, owner.getName(), method)
                .add(arguments);
    }

    /** Fails unless the program succeeds with nothing on standard error. Passes on the figures that it prints. */
    static void check(Mode mode, List<String> options, Class<?> owner, String method, Object... arguments)
            throws Exception {
        Child.Result result = command(mode, options, owner, method, arguments).run();
        result.successfulOut().lines().forEach(line -> System.out.println(mode + " " + options + ": " + line));
        assertThat(result.err()).isEmpty();
    }

    /** The arguments are the class, the method, and the method's whole numbers. */
    public static void main(String[] arguments) throws Exception {
        Object[] numbers =
                Arrays.stream(arguments).skip(2).map(Integer::valueOf).toArray();
        Class<?>[] types = Collections.nCopies(numbers.length, int.class).toArray(new Class<?>[0]);
        Class.forName(arguments[0]).getDeclaredMethod(arguments[1], types).invoke(null, numbers);
    }

    /** Live data, in bytes. */
    static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** The share of one core that the given clock of processor time gains during the period. */
    static double coresUsed(Duration period, LongSupplier cpuNanos) throws InterruptedException {
        long start = System.nanoTime();
        long before = cpuNanos.getAsLong();
        Thread.sleep(period);
        return (double) (cpuNanos.getAsLong() - before) / (System.nanoTime() - start);
    }

    static long processCpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
