package io.runnext.stress.chaos;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import picocli.CommandLine.Option;

/** The options of a chaos run, which the launcher passes on to the JVM under test. */
public final class ChaosOptions {
    @Option(names = "--seconds", description = "How long each JVM runs. Default: ${DEFAULT-VALUE}.")
    int seconds = 30;

    @Option(names = "--seed", description = "The first round's seed; each round adds one. Default: random.")
    long seed = new SplittableRandom().nextInt(1_000_000_000);

    @Option(names = "--repeat", description = "Run the first round over and over.")
    boolean repeat;

    @Option(names = "--only", split = ",", description = "The ingredients to use: ${COMPLETION-CANDIDATES}.")
    Set<Ingredient> only = EnumSet.allOf(Ingredient.class);

    @Option(names = "--patience", description = "Seconds without progress that are a stall. Default: ${DEFAULT-VALUE}.")
    int patience = 30;

    @Option(names = "--soak", description = "Also check that heap, threads and descriptors stay flat.")
    boolean soak;

    /** These options as a command line. */
    public List<String> arguments() {
        var words = new ArrayList<>(List.of("--seconds=" + seconds, "--seed=" + seed, "--patience=" + patience));
        only.forEach(ingredient -> words.add("--only=" + ingredient));
        if (repeat) words.add("--repeat");
        if (soak) words.add("--soak");
        return words;
    }
}
