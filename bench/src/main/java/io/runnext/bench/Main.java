package io.runnext.bench;

import io.runnext.bench.http.Client;
import io.runnext.bench.http.FixedRateClient;
import io.runnext.bench.http.Wrk;
import io.runnext.bench.micro.Operations;
import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Size;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.report.Chart;
import io.runnext.bench.report.Json;
import io.runnext.bench.report.Tables;
import io.runnext.bench.run.Launcher;
import io.runnext.bench.run.Programs;
import io.runnext.bench.run.Results;
import io.runnext.bench.run.Row;
import io.runnext.bench.run.Runner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code ./runnext bench}. */
@Command(
        name = "runnext bench",
        sortOptions = false,
        usageHelpWidth = 100,
        description = "Measures runnext side by side with Go and with stock virtual threads.")
public final class Main implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "WORKLOAD", description = "${COMPLETION-CANDIDATES}. Default: all.")
    List<Workload> workloads = new ArrayList<>();

    @Option(names = "--size", paramLabel = "small|large", description = "Large is ten times small, the default.")
    Size size = Size.SMALL;

    @Option(names = "--procs", split = ",", paramLabel = "N", description = "Numbers of Ps. Default: all CPUs.")
    List<Integer> procs = List.of(Runtime.getRuntime().availableProcessors());

    @Option(
            names = "--sides",
            split = ",",
            paramLabel = "SIDE",
            description = "${COMPLETION-CANDIDATES}. Default: the first five.")
    List<Side> sides = List.of(Side.GO, Side.JDK, Side.JOX, Side.LIBRARY, Side.AGENT);

    @Option(names = "--runs", paramLabel = "N", description = "Processes for each workload and side. Default: 5.")
    int runs = 5;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Sets a parameter in each workload that has it.")
    Map<String, Integer> changes = new HashMap<>();

    @Option(names = "--list", description = "Prints the workloads with their parameters.")
    boolean list;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "For the library and agent sides.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "SECONDS", description = "How long a process may live. Default: 120.")
    int limitSeconds = 120;

    @Option(names = "--json", paramLabel = "FILE", description = "Writes every run's figures.")
    @Nullable
    Path json;

    @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draws the leads.")
    @Nullable
    Path chart;

    @Option(names = "--micro", description = "Runs the JMH measurements of single operations instead.")
    boolean micro;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Prints this text.")
    boolean help;

    /** Exits with 1 when a checksum differs or a side fails, and with 2 on bad options. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, _, _) -> {
                    if (!(failure instanceof IllegalArgumentException)) throw failure;
                    say(String.valueOf(failure.getMessage()));
                    return 2;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, RunnerException {
        Set<Workload> chosen = workloads.isEmpty() ? EnumSet.allOf(Workload.class) : EnumSet.copyOf(workloads);
        checkOptions(chosen);
        if (list) {
            chosen.forEach(workload -> System.out.printf(
                    "%-9s %s%n",
                    workload, Parameters.of(workload, size).with(changes).withoutTiming()));
            return 0;
        }
        if (micro) {
            for (int count : procs) {
                Operations.measure(count, jvmOptions);
            }
            return 0;
        }
        return compare(chosen);
    }

    /** Everything that can be refused is, before the minutes of measuring. */
    private void checkOptions(Set<Workload> chosen) {
        if (runs < 1 || limitSeconds < 1 || procs.stream().anyMatch(count -> count < 1)) {
            throw new IllegalArgumentException("--runs, --limit and --procs must be at least 1");
        }
        if (micro && (!workloads.isEmpty() || !changes.isEmpty() || json != null || chart != null)) {
            throw new IllegalArgumentException("--micro takes only --procs and --jvm-option");
        }
        if (changes.containsKey("procs")) throw new IllegalArgumentException("set procs with --procs");
        List<Parameters> all = chosen.stream()
                .map(workload -> Parameters.of(workload, size).with(changes))
                .toList();
        for (String name : changes.keySet()) {
            if (all.stream().noneMatch(parameters -> parameters.values().containsKey(name))) {
                throw new IllegalArgumentException("no chosen workload has a parameter " + name + ": see --list");
            }
        }
        for (Path file : new @Nullable Path[] {json, chart}) {
            if (file != null
                    && (Files.isDirectory(file)
                            || !Files.isWritable(file.toAbsolutePath().resolveSibling("")))) {
                throw new IllegalArgumentException("cannot write " + file);
            }
        }
    }

    private int compare(Set<Workload> chosen) throws IOException, InterruptedException {
        Path root = Path.of(Objects.requireNonNull(System.getProperty("runnext.root"), "set -Drunnext.root=CHECKOUT"));
        Map<Workload, Client> clients = clients(chosen, root);
        var launcher = new Launcher(root, jvmOptions, Duration.ofSeconds(limitSeconds), clients);
        var runner = new Runner(availableSides(root), runs, size, changes, launcher, System.err::println);
        var all = new ArrayList<Results>();
        var problems = new ArrayList<String>();
        for (int count : procs) {
            var rows = new ArrayList<Row>();
            for (Workload workload : chosen) {
                if (workload.isService() && !clients.containsKey(workload)) continue;
                rows.add(runner.run(workload, count));
                problems.addAll(rows.getLast().problems());
            }
            all.add(new Results(count, rows));
            System.out.println(Tables.render(all.getLast()));
            if (json != null) Files.writeString(json, Json.render(all));
            if (chart != null) Files.writeString(chart, Chart.render(all));
        }
        problems.forEach(Main::say);
        return problems.isEmpty() ? 0 : 1;
    }

    private List<Side> availableSides(Path root) throws IOException, InterruptedException {
        Set<Side> available = EnumSet.copyOf(sides);
        if (available.contains(Side.GO) && Programs.buildGoSide(root).isEmpty()) {
            say("no Go column: it needs Go 1.26 or later on the PATH (https://go.dev/dl, or conda-forge's go-nocgo)");
            available.remove(Side.GO);
        }
        return List.copyOf(available);
    }

    private static Map<Workload, Client> clients(Set<Workload> chosen, Path root) {
        var clients = new EnumMap<Workload, Client>(Workload.class);
        if (chosen.contains(Workload.MIXED)) clients.put(Workload.MIXED, new FixedRateClient());
        if (chosen.contains(Workload.HTTP)) {
            Optional<Path> wrk = Programs.find("wrk");
            if (wrk.isEmpty()) say("no http row: it needs wrk on the PATH (Debian: apt-get install wrk)");
            wrk.ifPresent(program -> clients.put(Workload.HTTP, new Wrk(program, root.resolve("bench/summary.lua"))));
        }
        return clients;
    }

    private static void say(String message) {
        System.err.println("runnext bench: " + message);
    }
}
