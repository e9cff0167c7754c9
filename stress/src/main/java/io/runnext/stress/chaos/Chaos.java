package io.runnext.stress.chaos;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** Runs seeded random programs, one round after another, in this JVM. It exits with status 1 at the first failure. */
public final class Chaos {
    private Chaos() {}

    /** Plays one round on the default scheduler, and throws unless that is sound. */
    public static void checkDefaultScheduler() throws ReflectiveOperationException {
        var mix = List.of(Ingredient.SPAWNING, Ingredient.ALARMS, Ingredient.SOCKETS, Ingredient.HOGS);
        Round.play(1, Stage.Kind.DEFAULT, mix, Duration.ofSeconds(new ChaosOptions().patience));
    }

    /** Takes {@link ChaosOptions}. */
    public static void main(String[] arguments) {
        var options = CommandLine.populateCommand(new ChaosOptions(), arguments);
        long seed = options.seed;
        System.out.println("chaos: starting at seed " + seed);
        try {
            if (options.soak) checkDefaultScheduler(); // opens the pollers, which stay, before anything is counted
            var soak = new Soak(Duration.ofSeconds(options.seconds));
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(options.seconds);
            int rounds = 0;
            do {
                seed = options.repeat ? options.seed : options.seed + rounds;
                Round.play(seed, options.only, Duration.ofSeconds(options.patience));
                rounds++;
                if (options.soak) soak.sampleIfDue();
            } while (System.nanoTime() < end);
            if (options.soak) soak.checkFlat();
            System.out.println("chaos: " + rounds + " rounds passed");
        } catch (Throwable failure) {
            System.out.println("chaos: FAILED; try again with --repeat --seed " + seed);
            failure.printStackTrace(System.out);
            Runtime.getRuntime().halt(1); // stalled threads must not hold up the exit
        }
    }
}
