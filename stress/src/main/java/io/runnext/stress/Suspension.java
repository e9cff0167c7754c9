package io.runnext.stress;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Stops and continues a chaos run, as a debugger, a suspended machine or a container's freezer would. */
final class Suspension {
    /** Longer than the time after which sysmon takes a thread that uses no processor for blocked. */
    private static final int LONGEST_STOP_MILLIS = 700;

    private Suspension() {}

    static Child.Result chaos(Mode mode, int seconds) throws IOException, InterruptedException {
        var random = new SplittableRandom(seconds);
        try (Child child = Configuration.G1
                .chaos(mode, "--seconds=" + seconds, "--seed=" + seconds)
                .start()) {
            child.awaitOutput("starting at seed");
            Process process = child.process();
            while (!process.waitFor(100 + random.nextInt(400), TimeUnit.MILLISECONDS) && signal(process, "STOP")) {
                Thread.sleep(random.nextInt(LONGEST_STOP_MILLIS));
                signal(process, "CONT");
            }
            return child.await();
        }
    }

    /** Returns false if the process has ended. */
    private static boolean signal(Process process, String name) throws IOException, InterruptedException {
        Child.Result result =
                Command.of("sh", "-c", "kill -s " + name + " " + process.pid()).run();
        check(result.status() == 0 || process.waitFor(5, TimeUnit.SECONDS), "kill failed: %s", result.err());
        return result.status() == 0;
    }
}
