package io.runnext.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @TempDir
    Path folder;

    @Test
    void theCrawlerKeepsToItsLimitAndGivesUpAtItsDeadline() throws Exception {
        List<String> lines =
                Examples.command("Crawler").add(5).run().successfulOut().lines().toList();
        assertThat(lines).startsWith("gave up on [/stuck]", "fetched 40 pages");
        assertThat(lines.getLast()).matches("the site served at most [234] requests at once");
    }

    @Test
    void theHedgedRequestOutlastsAFailureAndCancelsTheSlowReplica() throws Exception {
        assertThat(Examples.command("HedgedRequest").run().successfulOut().lines())
                .containsExactly(
                        "failed: the first replica is down",
                        "cancelled: the second replica",
                        "answer from the third replica");
    }

    @Test
    void theBatchingWriterLosesNothingWhenItEndsByItself() throws Exception {
        Path file = folder.resolve("records");
        assertNothingLost(
                file, Examples.command("BatchingWriter").add(file, 1).run().successfulOut());
    }

    @Test
    void theBatchingWriterLosesNothingWhenItIsTerminated() throws Exception {
        Path file = folder.resolve("records");
        try (Child writer = Examples.command("BatchingWriter").add(file, 3600).start()) {
            Await.until("it is writing", () -> file.toFile().length() > 10_000);
            writer.process().destroy();
            assertNothingLost(file, writer.await().out());
        }
    }

    @Test
    void theChatServerDropsForASlowReaderAndServesTheOthersInFull() throws Exception {
        int count = 2_000;
        String text = "x".repeat(8_000); // together far more than the sockets can buffer
        try (Child server = Examples.command("ChatServer").start();
                var slow = new Socket();
                var talker = new Socket()) {
            int port = Integer.parseInt(server.awaitOutput("port (\\d+)\n").group(1));
            slow.setReceiveBufferSize(4096);
            BufferedReader toSlow = join(slow, port, "guest1");
            BufferedReader toTalker = join(talker, port, "guest2");
            for (int i = 0; i < count; i++) {
                talker.getOutputStream().write((i + text + "\n").getBytes(UTF_8));
                assertThat(toTalker.readLine()).isEqualTo("guest2: " + i + text);
            }
            talker.getOutputStream().write("end\n".getBytes(UTF_8)); // its echo shows that the others are dealt with
            assertThat(toTalker.readLine()).isEqualTo("guest2: end");

            int received = 0;
            int missed = 0;
            while (received + missed < count) {
                String line = toSlow.readLine();
                if (line.startsWith("guest2: ")) received++;
                if (line.startsWith("* you missed")) missed += Integer.parseInt(line.replaceAll("\\D", ""));
            }
            assertThat(missed).isPositive().isLessThanOrEqualTo(count + 1 - received);

            slow.close();
            assertThat(toTalker.readLine()).isEqualTo("* guest1 left");
        }
    }

    @Test
    void healthChecksStallOnTheJdksSchedulerAndAnswerOnRunnext() throws Exception {
        String out = Examples.command("HealthChecks", "-XX:ActiveProcessorCount=2")
                .run()
                .successfulOut();
        System.out.print(out);
        assertThat(out)
                .containsPattern("JDK scheduler: beside 2 heavy requests, 0 health checks")
                .containsPattern("runnext: +beside 2 heavy requests, [1-9]\\d* health checks");
    }

    private static void assertNothingLost(Path file, String out) throws IOException {
        List<String> records = Files.readAllLines(file);
        assertThat(records).isNotEmpty().doesNotHaveDuplicates();
        assertThat(out).contains("accepted " + records.size() + " records, wrote " + records.size());
    }

    private static BufferedReader join(Socket socket, int port, String name) throws IOException {
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(in.readLine()).isEqualTo("* " + name + " joined");
        return in;
    }
}
