package io.runnext.internal.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.runnext.internal.diagnostics.inspect.Activity;
import io.runnext.internal.diagnostics.inspect.Population;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Go's scheduler log. It bypasses {@code System.err}, whose lock a starved goroutine may hold. */
record SchedulerLog(SchedulerCore scheduler, int periodMillis, boolean detailed) implements Runnable {
    @Override
    public void run() {
        var standardError = new FileOutputStream(FileDescriptor.err);
        long start = System.nanoTime();
        try {
            for (long millis = 0; !scheduler.isTerminated(); millis = (System.nanoTime() - start) / 1_000_000) {
                try {
                    standardError.write(entry(millis).getBytes(UTF_8));
                } catch (OutOfMemoryError _) {
                    // The next entry may find room.
                }
                Thread.sleep(periodMillis);
            }
        } catch (IOException | InterruptedException _) {
            // Nobody reads the log any more, or somebody wants it stopped.
        }
    }

    private String entry(long millis) {
        List<Processor> processors = scheduler.processors();
        String summary = "SCHED " + millis + "ms: gomaxprocs=" + processors.size()
                + " idleprocs=" + scheduler.idleProcessorCount()
                + " threads=" + scheduler.machines.count()
                + " spinningthreads=" + scheduler.searchingMachineCount()
                + " idlethreads=" + scheduler.sleepingMachineCount()
                + " runqueue=" + scheduler.sharedQueueLength();
        if (detailed) return summary + "\n" + Population.examine(List.of(scheduler), this::details);
        return summary + " " + each(processors, Processor::queueLength) + " schedticks="
                + each(processors, Processor::ticks) + "\n";
    }

    private static String each(List<Processor> processors, ToIntFunction<Processor> number) {
        return processors.stream()
                .map(processor -> Integer.toUnsignedString(number.applyAsInt(processor)) + " ")
                .collect(joining("", "[ ", "]"));
    }

    private String details(List<Fiber> fibers) {
        var out = new StringBuilder();
        for (Processor processor : scheduler.processors()) {
            Machine owner = processor.owner();
            out.append("  P" + processor.id() + ": status=" + (owner == null ? 0 : 1)
                    + " schedtick=" + Integer.toUnsignedString(processor.ticks())
                    + " m=" + (owner == null ? "nil" : owner.id())
                    + " runqsize=" + processor.queueLength()
                    + " gfreecnt=" + processor.idleWorkerCount()
                    + " timerslen=" + processor.timerCount() + "\n");
        }
        Map<Fiber, String> carriers = new HashMap<>();
        for (Machine machine : scheduler.machines.snapshot()) {
            Processor processor = machine.processor();
            Fiber running = machine.running();
            if (running != null) carriers.put(running, Integer.toString(machine.id()));
            out.append("  M" + machine.id() + ": p=" + (processor == null ? "nil" : processor.id())
                    + " curg=" + (running == null || running.id() == 0 ? "nil" : running.id())
                    + " spinning=" + machine.isSearching()
                    + " blocked=" + machine.isSleeping() + "\n");
        }
        // A worker's number changes as it goes on, so the lines are sorted and not the fibers.
        fibers.stream()
                .map(fiber -> Map.entry(fiber.id(), status(fiber) + " m=" + carriers.getOrDefault(fiber, "nil")))
                .sorted(Comparator.comparing(Map.Entry::getKey))
                .forEach(line -> out.append("  G" + line.getKey() + ": status=" + line.getValue() + "\n"));
        return out.toString();
    }

    private static String status(Fiber fiber) {
        GoroutineState state = Activity.state(fiber);
        return switch (state) {
            case RUNNABLE, PREEMPTED -> "1()";
            case RUNNING -> "2()";
            case SYSCALL -> "3()";
            case WAITING -> "4(" + Activity.reason(fiber) + ")";
            case DEAD -> "6()";
        };
    }
}
