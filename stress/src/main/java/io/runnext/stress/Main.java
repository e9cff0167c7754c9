package io.runnext.stress;

import io.runnext.stress.chaos.ChaosOptions;
import io.runnext.stress.faults.Fault;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of {@code runnext stress}. Every test runs in a JVM of its own. */
@CommandLine.Command(
        name = "runnext stress",
        mixinStandardHelpOptions = true,
        description = "Looks for concurrency bugs in runnext. Without a command it runs all, for about an hour.")
public final class Main implements Callable<Integer> {
    private static final List<Mode> MODES = List.of(Mode.LIBRARY, Mode.AGENT);

    private Main() {}

    /** Exits with status 1 at the first failure. */
    public static void main(String[] arguments) {
        System.setProperty("testkit.root", System.getProperty("runnext.root", "."));
        System.exit(execute(arguments));
    }

    @Override
    public Integer call() {
        String everyJvm = Stream.of(Configuration.values()).map(Enum::name).collect(Collectors.joining(","));
        String[][] steps = {
            {"models"},
            {"ordering"},
            {"faults"},
            {"chaos", "--jvm", everyJvm},
            {"chaos", "--soak", "--seconds=1800", "--mode=agent"}
        };
        return Stream.of(steps).allMatch(step -> execute(step) == 0) ? 0 : 1;
    }

    private static int execute(String[] arguments) {
        return new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @CommandLine.Command(mixinStandardHelpOptions = true, description = "Runs the model checks with many schedules.")
    int models() throws IOException, InterruptedException {
        Command tests = Command.of(Project.root().resolve("runnext"), "test", "-pl", "core", "--also-make")
                .add("-Dtest=ModelChecksTest", "-DexcludedGroups=none", "-Dsurefire.failIfNoSpecifiedTests=false");
        return passes(tests) ? 0 : 1;
    }

    @CommandLine.Command(
            mixinStandardHelpOptions = true,
            description = "Runs the memory-ordering tests under every compiler.")
    int ordering() throws IOException, InterruptedException {
        return passes(Ordering.thorough()) ? 0 : 1;
    }

    @CommandLine.Command(mixinStandardHelpOptions = true, description = "Runs seeded random programs.")
    int chaos(
            @Mixin ChaosOptions options,
            @Option(
                            names = "--mode",
                            split = ",",
                            defaultValue = "library,agent",
                            description = "Default: ${DEFAULT-VALUE}.")
                    List<Mode> modes,
            @Option(names = "--jvm", split = ",", defaultValue = "g1", description = "Any of ${COMPLETION-CANDIDATES}.")
                    List<Configuration> configurations)
            throws IOException, InterruptedException {
        for (Configuration configuration : configurations) {
            for (Mode mode : modes) {
                System.out.println("== chaos: " + mode + ", " + configuration);
                if (!passes(configuration.chaos(mode, options.arguments().toArray()))) return 1;
            }
        }
        return 0;
    }

    @CommandLine.Command(
            mixinStandardHelpOptions = true,
            description = "Injects faults, and stops and continues a chaos run.")
    int faults(
            @Option(names = "--seconds", defaultValue = "10", description = "For each. Default: ${DEFAULT-VALUE}.")
                    int seconds,
            @Option(names = "--only", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.") @Nullable
                    List<Fault> only)
            throws IOException, InterruptedException {
        for (Mode mode : MODES) {
            for (Fault fault : only != null ? only : List.of(Fault.values())) {
                System.out.println("== fault: " + mode + ", " + fault);
                if (!passes(fault.command(mode, seconds))) return 1;
            }
            if (only != null) continue;
            System.out.println("== fault: " + mode + ", SIGSTOP and SIGCONT");
            Child.Result result = Suspension.chaos(mode, seconds);
            System.out.print(result.out() + result.err());
            if (result.status() != 0) return 1;
        }
        return 0;
    }

    /** Runs the command, and shows what it prints as it goes. */
    private static boolean passes(Command command) throws IOException, InterruptedException {
        try (Child child = command.start()) {
            int shown = 0;
            for (boolean ended = false; !ended; ) {
                ended = child.process().waitFor(1, TimeUnit.SECONDS);
                String out = child.out();
                System.out.print(out.substring(shown));
                shown = out.length();
            }
            System.err.print(child.err());
            return child.process().exitValue() == 0;
        }
    }
}
