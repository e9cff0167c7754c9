package io.runnext.diagnostics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.diagnostics.http.DebugServer;
import io.runnext.internal.diagnostics.profile.Profiler;
import io.runnext.internal.support.Errand;
import io.runnext.internal.trace.Recording;
import io.runnext.internal.trace.Sink;
import io.runnext.testkit.Await;
import io.runnext.testkit.Ballast;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a helper thread finds the heap full, nobody hangs, and the application's exception handler hears nothing. */
class FullHeapTest {
    @ParameterizedTest
    @ValueSource(strings = {"endAnErrand", "endATrace", "profileWaits", "takeARequest"})
    void theProgramGoesOn(String program) throws Exception {
        assertThat(inSmallHeap(program).run().successfulOut()).isEqualTo("undisturbed");
    }

    @Test
    void theSchedulerLogGoesOn() throws Exception {
        try (Child child = inSmallHeap("log").env("RUNNEXT_SCHEDTRACE", 5).start()) {
            child.awaitOutput("(?s)released.*SCHED");
        }
    }

    private static Command inSmallHeap(String program) {
        return Programs.of(Mode.LIBRARY, FullHeapTest.class, program, "-Xmx24m", "-XX:+UseSerialGC");
    }

    static void endAnErrand() {
        Programs.watchForUncaught();
        var noRoom = new OutOfMemoryError();
        for (boolean fill : List.of(false, true)) {
            try {
                new Errand<>("errand", () -> {
                            if (fill) Ballast.fill();
                            throw noRoom;
                        })
                        .join();
                throw new AssertionError("the failure was lost");
            } catch (OutOfMemoryError thrown) {
                Ballast.release();
                assertThat(thrown).isSameAs(noRoom);
            }
        }
        Programs.reportUncaught();
    }

    static void endATrace() throws Exception {
        Programs.watchForUncaught();
        for (boolean fill : List.of(false, true)) {
            var output = new OutputStream() {
                volatile boolean closed;

                @Override
                public void write(int ignored) {}

                @Override
                public void close() {
                    if (fill) Ballast.fill();
                    closed = true;
                }
            };
            try {
                Recording.start(Schedulers.getDefault(), () -> Sink.of(output)).stop();
            } catch (OutOfMemoryError _) {
                while (!output.closed) LockSupport.parkNanos(1_000_000); // the heap filled before the wait began
            }
            Ballast.release();
        }
        Await.until("the scheduler can be traced again", FullHeapTest::traces);
        Programs.reportUncaught();
    }

    private static boolean traces() {
        try {
            Recording.start(Schedulers.getDefault(), () -> Sink.of(OutputStream.nullOutputStream()))
                    .stop();
            return true;
        } catch (IllegalStateException stillTraced) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void profileWaits() throws Exception {
        Programs.watchForUncaught();
        Channel<Boolean> silent = Channel.unbuffered();
        Go.go(silent::receive);
        Programs.awaitWaiting(1);
        while (!hasSampled()) pause(); // sets up the classes, which a full heap could break for good
        Profiler profiler = Profiler.block();
        fillForAWhile();
        assertThat(profiler.finish()).isNotEmpty();
        silent.send(true);
        Programs.reportUncaught();
    }

    private static boolean hasSampled() throws IOException {
        Profiler profiler = Profiler.block();
        pause();
        try (var profile = new GZIPInputStream(new ByteArrayInputStream(profiler.finish()))) {
            return new String(profile.readAllBytes(), ISO_8859_1).contains("receive");
        }
    }

    static void takeARequest() throws Exception {
        Programs.watchForUncaught();
        var server = new DebugServer(0, Schedulers.getDefault());
        server.start();
        URI address = URI.create(server.address());
        for (boolean fill : List.of(false, true)) {
            try (var client = new Socket(address.getHost(), address.getPort())) {
                Await.until("the server reads", () -> readers().size() == 1);
                Thread reader = readers().getFirst();
                if (fill) Ballast.fill();
                client.shutdownOutput();
                if (!fill) client.getInputStream().readAllBytes();
                reader.join();
                Ballast.release();
            }
        }
        Programs.reportUncaught();
    }

    private static List<Thread> readers() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> Arrays.toString(thread.getValue()).contains("Request.read"))
                .map(thread -> thread.getKey())
                .toList();
    }

    static void log() throws InterruptedException {
        Go.run(() -> {});
        awaitLogAsleep();
        fillForAWhile();
        System.err.println("released");
        Thread.sleep(Long.MAX_VALUE);
    }

    /** Its first entry links the code, which a full heap could break for good. */
    private static void awaitLogAsleep() throws InterruptedException {
        Await.until(
                "the first entry is written",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .anyMatch(thread -> thread.getName().equals("runnext-schedtrace")
                                && thread.getState() == Thread.State.TIMED_WAITING));
    }

    private static void fillForAWhile() {
        pause(); // links it
        Ballast.fill();
        pause();
        Ballast.release();
    }

    /** Time for several rounds. A helper that is slower makes the test easier, not wrong. */
    private static void pause() {
        for (int i = 0; i < 50; i++) LockSupport.parkNanos(2_000_000);
    }
}
