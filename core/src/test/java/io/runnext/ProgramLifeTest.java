package io.runnext;

import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.sleep;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"LIBRARY", "AGENT"})
class ProgramLifeTest {
    @Parameter
    Mode mode;

    @Test
    void mainsReturnEndsTheProgramAndGoroutinesRunDuringShutdownHooks() throws Exception {
        assertThat(Jvm.command(mode, List.of(), ProgramLifeTest.class, "leaveGoroutinesBehind")
                        .run()
                        .successfulOut())
                .isEqualToIgnoringNewLines("an old goroutine and a new one ran");
    }

    static void leaveGoroutinesBehind() {
        Channel<String> words = Channel.unbuffered();
        Channel<String> hook = Channel.unbuffered();
        go(() -> words.send(hook.receive()));
        go(() -> Goroutines.spinUntil(new AtomicBoolean()));
        Goroutines.scheduler(1).go(() -> sleep(ofHours(1)));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            go(() -> {
                sleep(ofMillis(5));
                hook.send("an old goroutine and a new one ran");
            });
            System.out.println(words.iterator().next());
        }));
    }

    @Test
    void anUncaughtExceptionIsPrintedAndTheProgramLives() throws Exception {
        Child.Result result = Jvm.command(mode, List.of(), ProgramLifeTest.class, "failInAGoroutine")
                .run();
        assertThat(result.successfulOut()).contains("alive");
        assertThat(result.err()).contains("java.io.IOException: nobody catches this");
    }

    static void failInAGoroutine() throws Exception {
        go(() -> {
            throw new IOException("nobody catches this");
        });
        Await.until("it ends", () -> Go.goroutineCount() == 0);
        System.out.println(call(() -> "alive"));
    }

    @Test
    void anIdleSchedulerUsesAlmostNoProcessorTime() throws Exception {
        Jvm.check(mode, List.of(), ProgramLifeTest.class, "idleAfterWork");
    }

    static void idleAfterWork() throws Exception {
        var stop = new AtomicBoolean();
        WaitGroup hogs = Goroutines.start(2 * Go.maxProcs(), _ -> Goroutines.spinUntil(stop));
        Goroutines.inParallel(100, _ -> sleep(ofMillis(1)));
        stop.set(true);
        hogs.await();
        go(() -> sleep(ofHours(1)));
        Await.until(
                "set-up ends",
                () -> ownThreads().noneMatch(thread -> thread.getName().equals("runnext-setup")));
        Thread.sleep(300);

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        List<Thread> own = ownThreads().toList();
        double cores = Jvm.coresUsed(
                ofSeconds(2),
                () -> own.stream()
                        .mapToLong(thread -> threads.getThreadCpuTime(thread.threadId()))
                        .sum());
        System.out.printf("idle: runnext's %d threads use %.3f%% of a core%n", own.size(), 100 * cores);
        assertThat(own).hasSizeGreaterThan(1);
        assertThat(cores).isBetween(0.0, 0.005);
    }

    private static Stream<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("runnext"));
    }
}
