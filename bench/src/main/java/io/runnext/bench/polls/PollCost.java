package io.runnext.bench.polls;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Measures what loop polls cost: {@code PollCost RUNNEXT_JAR [FORKS]}. Each mode runs in JVMs of its own, under the
 * agent and on one P. A figure is the median of all rounds, as a multiple of the time without polls. The last column
 * stays near one core only if polls did the preempting: a retaken thread would run beside the other.
 */
public final class PollCost {
    private enum Mode {
        NO_POLLS(false, 1),
        DORMANT(true, 1),
        /** Two threads share the P, so each is preempted at the end of every slice. */
        PREEMPTED(true, 2);

        final boolean polls;
        final int threads;

        Mode(boolean polls, int threads) {
            this.polls = polls;
            this.threads = threads;
        }
    }

    private record Round(double nanos, double cores) {}

    private final Map<String, Map<Mode, List<Round>>> rounds = new LinkedHashMap<>();

    private PollCost() {}

    /** Runs the comparison and prints its table. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length < 1 || arguments.length > 2) {
            System.err.println("usage: PollCost RUNNEXT_JAR [FORKS]");
            System.exit(2);
        }
        int forks = arguments.length == 2 ? Integer.parseInt(arguments[1]) : 3;
        var cost = new PollCost();
        for (int fork = 0; fork < forks; fork++) {
            for (Mode mode : Mode.values()) cost.measure(arguments[0], mode);
        }
        cost.print();
    }

    private void measure(String jar, Mode mode) throws IOException, InterruptedException {
        List<String> options = List.of(
                "-javaagent:" + jar,
                "-Drunnext.required=true",
                "-Drunnext.maxprocs=1",
                "-Drunnext.polls=" + mode.polls);
        for (String line : Fork.output(options, KernelTimer.class, mode.threads)) {
            String[] fields = line.split(" ", -1);
            rounds.computeIfAbsent(fields[0], _ -> new EnumMap<>(Mode.class))
                    .computeIfAbsent(mode, _ -> new ArrayList<>())
                    .add(new Round(Double.parseDouble(fields[1]), Double.parseDouble(fields[2])));
        }
    }

    private void print() {
        System.out.printf("%-16s %12s %8s %10s %6s%n", "kernel", "no polls, ms", "dormant", "preempted", "cores");
        for (String kernel : rounds.keySet()) {
            System.out.printf(
                    "%-16s %12.3f %8.3f %10.3f %6.2f%n",
                    kernel,
                    median(kernel, Mode.NO_POLLS, Round::nanos) / 1e6,
                    ratio(kernel, Mode.DORMANT),
                    ratio(kernel, Mode.PREEMPTED),
                    median(kernel, Mode.PREEMPTED, Round::cores));
        }
        String summary = "%-29s %8.3f %10.3f%n";
        System.out.printf(summary, "geometric mean", geometricMean(Mode.DORMANT), geometricMean(Mode.PREEMPTED));
        System.out.printf(summary, "worst", worst(Mode.DORMANT), worst(Mode.PREEMPTED));
    }

    private double median(String kernel, Mode mode, ToDoubleFunction<Round> figure) {
        double[] sorted = rounds.getOrDefault(kernel, Map.of()).getOrDefault(mode, List.of()).stream()
                .mapToDouble(figure)
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private double ratio(String kernel, Mode mode) {
        return median(kernel, mode, Round::nanos) / median(kernel, Mode.NO_POLLS, Round::nanos);
    }

    private double geometricMean(Mode mode) {
        return Math.exp(rounds.keySet().stream()
                .mapToDouble(kernel -> Math.log(ratio(kernel, mode)))
                .average()
                .orElseThrow());
    }

    private double worst(Mode mode) {
        return rounds.keySet().stream()
                .mapToDouble(kernel -> ratio(kernel, mode))
                .max()
                .orElseThrow();
    }
}
