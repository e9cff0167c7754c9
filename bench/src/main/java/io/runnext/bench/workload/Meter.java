package io.runnext.bench.workload;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** Times one iteration. Only the goroutine that leads the iteration uses it. */
final class Meter {
    private static final MethodHandle CLOCK = linkClock();

    private final boolean measured;
    private long wallStart;
    private long cpuStart;
    private double wall;
    private double cpu;
    private double figure;
    private boolean starved;

    Meter(boolean measured) {
        this.measured = measured;
    }

    /** C's {@code clock} counts the process's CPU time in microseconds; the JDK's own figure moves by 10 ms. */
    @SuppressWarnings("restricted")
    private static MethodHandle linkClock() {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow("clock"), FunctionDescriptor.of(ValueLayout.JAVA_LONG));
    }

    private static long cpuNanos() {
        try {
            return 1000 * (long) CLOCK.invokeExact();
        } catch (Throwable e) {
            throw new IllegalStateException("cannot read the CPU clock", e);
        }
    }

    boolean isWarmingUp() {
        return !measured;
    }

    void start() {
        cpuStart = cpuNanos();
        wallStart = System.nanoTime();
    }

    /** Makes wall time the figure, until the workload reports another. */
    void stop(long operations) {
        wall = (double) (System.nanoTime() - wallStart) / (double) operations;
        cpu = (double) (cpuNanos() - cpuStart) / (double) operations;
        figure = wall;
    }

    void report(double figure) {
        this.figure = figure;
    }

    void reportCpuTime() {
        figure = cpu;
    }

    void reportCpuPercent() {
        figure = 100 * cpu / wall;
    }

    void reportStarved() {
        starved = true;
    }

    Sample sample(long checksum) {
        return new Sample(measured, figure, wall, cpu, checksum, starved);
    }
}
