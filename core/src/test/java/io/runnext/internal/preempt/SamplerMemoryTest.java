package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import io.runnext.testkit.Ballast;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A sampler thread that finds the heap full must not alarm the application, whose handler may well end the JVM. */
class SamplerMemoryTest {
    private static volatile Thread sampler;
    private static volatile boolean mayFill;
    private static volatile boolean uncaught;

    @Test
    void nothingReachesTheUncaughtExceptionHandler() throws Exception {
        Command program =
                Command.java(Mode.LIBRARY).add("-Xmx16m", "-XX:+UseSerialGC").main(SamplerMemoryTest.class);
        assertThat(program.run().successfulOut()).isEqualToIgnoringNewLines("uncaught: false");
    }

    static void main() throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> uncaught = true);
        List<Site> noSites = List.of();
        var watcher = new OverrunWatcher(_ -> {
            sampler = Thread.currentThread();
            while (!mayFill) Thread.onSpinWait();
            Ballast.fill();
            return noSites;
        });
        watcher.start();
        watcher.add(Thread.currentThread(), () -> sampler == null);
        Await.until("the sample has begun", () -> sampler != null);
        sampler.join(1); // links these two calls while there is memory
        Ballast.release();
        mayFill = true;
        sampler.join();
        Ballast.release();
        System.out.println("uncaught: " + uncaught);
    }
}
