package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.runnext.Channel;
import io.runnext.Scheduler;
import io.runnext.Trace;
import io.runnext.WaitGroup;
import io.runnext.testkit.Await;
import io.runnext.tools.report.Report;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link Trace} on a scheduler that is at work already. */
class TraceApiTest {
    private static final long MIB = 1 << 20;

    private final Scheduler scheduler = Scheduler.builder().maxProcs(2).build();

    @TempDir
    Path folder;

    @AfterEach
    void closeScheduler() {
        scheduler.shutdown(Duration.ZERO);
    }

    private void runThread(String name, Runnable body) throws InterruptedException {
        Thread thread = scheduler.threadFactory().newThread(body);
        thread.setName(name);
        thread.start();
        thread.join();
    }

    private static void hang(Channel<Object> channel) {
        for (Object _ : channel) {
            // Nothing is ever sent.
        }
    }

    private void startHungGoroutine() throws InterruptedException {
        var thread = new AtomicReference<Thread>();
        scheduler.go(() -> {
            Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {}); // the shutdown interrupts it
            thread.set(Thread.currentThread());
            hang(Channel.unbuffered());
        });
        Await.until("it hangs", () -> thread.get() != null && thread.get().getState() == Thread.State.WAITING);
    }

    private static List<String> names(Report report) {
        return report.hogs().stream().map(hog -> hog.who().name()).toList();
    }

    /** Each round, ten goroutines hand a value each to their parent. */
    private static void gather(int rounds) throws Exception {
        Channel<Integer> values = Channel.unbuffered();
        for (int round = 0; round < rounds; round++) {
            var children = new WaitGroup();
            for (int i = 0; i < 10; i++) children.go(() -> values.send(1));
            for (int i = 0; i < 10; i++) values.receive();
            children.await();
        }
    }

    @Test
    void everyGoroutineIsSeenFromItsCreationToItsEnd() throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (Trace _ = Trace.start(scheduler, bytes)) {
            for (int i = 0; i < 4; i++) scheduler.go(() -> gather(500));
            scheduler.close();
        }

        Report report = Traces.report(bytes.toByteArray());
        assertThat(report.summary().goroutines()).isEqualTo(4 + 4 * 500 * 10);
        assertThat(report.waits())
                .isNotEmpty()
                .allMatch(wait -> wait.unfinished() == 0)
                .allMatch(wait -> wait.longestWaiter().origin().contains("TraceApiTest.java:"));
    }

    @Test
    void tracesThatStartAndStopInMidRunAreAllValid() throws Exception {
        for (int i = 0; i < 4; i++) {
            scheduler.go(() -> {
                try {
                    while (true) {
                        gather(5);
                        Thread.sleep(0, 500_000);
                    }
                } catch (InterruptedException _) {
                    // The test is over.
                }
            });
        }
        for (int i = 0; i < 5; i++) {
            Path file = folder.resolve("trace" + i);
            try (Trace _ = Trace.start(scheduler, file)) {
                scheduler.setMaxProcs(1 + i % 3);
                runThread("visitor" + i, () -> {});
            }
            assertThat(Programs.parsedByGo(file)).contains("visitor" + i).doesNotContain("visitor" + (i - 1));
        }
    }

    @Test
    void aGoroutineThatHungBeforeTheTraceIsListedWithItsStack() throws Exception {
        startHungGoroutine();
        var bytes = new ByteArrayOutputStream();

        Trace.start(scheduler, bytes).close();

        assertThat(Traces.report(bytes.toByteArray()).waits()).singleElement().satisfies(wait -> {
            assertThat(wait.reason()).isEqualTo("chan receive");
            assertThat(wait.unfinished()).isEqualTo(1);
            assertThat(wait.stacks().toString()).contains("TraceApiTest.hang(");
        });
    }

    @Test
    void aGoroutineThatIsStillRunningAtTheEndHasItsName() throws Exception {
        var bytes = new ByteArrayOutputStream();
        var named = new AtomicBoolean();
        try (Trace _ = Trace.start(scheduler, bytes)) {
            scheduler.go(() -> {
                Thread.currentThread().setName("spinner");
                named.set(true);
                while (!Thread.interrupted()) Thread.onSpinWait();
            });
            Await.until("it has its name", named::get);
        }

        assertThat(names(Traces.report(bytes.toByteArray()))).containsExactly("spinner");
    }

    @Test
    void aFlightRecorderKeepsTheLatestAndForgetsTheRest() throws Exception {
        startHungGoroutine();
        Path first = folder.resolve("first"), second = folder.resolve("second");
        Duration keep = Duration.ofMillis(200);
        var recorder = Trace.startFlightRecorder(scheduler, keep, 16 * MIB);
        try (recorder) {
            runThread("early", () -> {});
            Await.until("it has left its machine", () -> scheduler.goroutineCount() == 1); // join returns before that
            recorder.snapshot(first);
            Thread.sleep(keep);
            runThread("late", () -> {});
            recorder.snapshot(second);
        }

        Report report = Traces.report(Files.readAllBytes(second));
        assertThat(names(report)).containsExactly("late");
        assertThat(report.waits().toString()).contains("TraceApiTest.hang(");
        assertThat(Programs.parsedByGo(first)).contains("early");
        assertThat(Programs.parsedByGo(second)).contains("late");
        assertThatIllegalStateException().isThrownBy(() -> recorder.snapshot(second));
        assertThat(second).isNotEmptyFile();
    }

    @Test
    void aSecondTraceIsRefusedBeforeItTouchesItsFile() throws Exception {
        Path file = Files.writeString(folder.resolve("kept"), "precious");
        try (Trace _ = Trace.start(scheduler, OutputStream.nullOutputStream())) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Trace.start(scheduler, file))
                    .withMessageContaining("traced already");
        }
        assertThat(file).hasContent("precious");
    }

    @Test
    void aFailedTraceSaysWhyAndMakesWayForTheNext() throws Exception {
        OutputStream broken = OutputStream.nullOutputStream();
        broken.close();
        assertThatIOException().isThrownBy(() -> Trace.start(scheduler, folder.resolve("absent/trace")));
        assertThatIOException()
                .isThrownBy(Trace.start(scheduler, broken)::close)
                .withMessageContaining("Stream closed");

        OutputStream working = OutputStream.nullOutputStream();
        Trace.start(scheduler, working).close();
        working.write(0); // it was left open
    }

    @Test
    void aFlightRecorderRefusesLimitsThatCouldKeepNothing() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Trace.startFlightRecorder(scheduler, Duration.ZERO, 16 * MIB))
                .withMessageContaining("keep");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Trace.startFlightRecorder(scheduler, Duration.ofSeconds(1), MIB))
                .withMessageContaining("maxBytes");
    }
}
