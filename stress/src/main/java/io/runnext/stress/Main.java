package io.runnext.stress;

import io.runnext.stress.chaos.ChaosOptions;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command line of {@code runnext stress}. Every test runs in a JVM of its own. */
@CommandLine.Command(
        name = "runnext stress",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        description = "Looks for concurrency bugs in runnext.")
public final class Main {
    private Main() {}

    /** Exits with status 1 at the first failure. */
    public static void main(String[] arguments) {
        System.setProperty("testkit.root", System.getProperty("runnext.root", "."));
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @CommandLine.Command(description = "Runs seeded random programs.")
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
