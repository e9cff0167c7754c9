package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import example.bank.BankApplication;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Measures what the agent adds to the Spring Boot application's start-up. It needs an otherwise idle machine. */
@Tag("long")
class StartUpTest {
    private static final int PAIRS = Integer.getInteger("pairs", 17);

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theAgentAddsAtMostFifteenPercent() throws Exception {
        millisToStart(Mode.AGENT); // fills the page cache
        long[] stock = new long[PAIRS];
        long[] agent = new long[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            stock[pair] = millisToStart(Mode.STOCK);
            agent[pair] = millisToStart(Mode.AGENT);
        }

        double percent = 100.0 * median("agent", agent) / median("stock", stock) - 100;
        System.out.printf("the agent adds %.1f%%%n", percent);
        assertThat(percent).isLessThanOrEqualTo(15);
    }

    private static long millisToStart(Mode mode) throws Exception {
        Command java = Command.java(mode)
                .add(
                        "-Drunnext.required=true",
                        "-Dserver.port=0",
                        "-cp",
                        Jvm.classPath("spring"),
                        BankApplication.class.getName());
        long start = System.nanoTime();
        try (Child child = java.start()) {
            child.awaitOutput("Started BankApplication");
            return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }

    private static long median(String name, long[] millis) {
        Arrays.sort(millis);
        long median = millis[millis.length / 2];
        System.out.printf("%s: median %d ms of %s%n", name, median, Arrays.toString(millis));
        return median;
    }
}
