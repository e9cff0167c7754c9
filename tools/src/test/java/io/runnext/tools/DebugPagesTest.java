package io.runnext.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebugPagesTest {
    private static Child patient;
    private static int port;

    @BeforeAll
    static void start() throws Exception {
        patient = Command.java(Mode.LIBRARY)
                .add("-Drunnext.http=0", "-Drunnext.maxprocs=1")
                .main(Patient.class)
                .start();
        port = Integer.parseInt(patient.awaitOutput("http://127.0.0.1:(\\d+)/").group(1));
        patient.awaitOutput("ready");
    }

    @AfterAll
    static void stop() throws IOException {
        patient.close();
    }

    @Test
    void itListensOnLoopbackAlone() throws IOException {
        assertThat(Files.readString(Path.of("/proc", "" + patient.process().pid(), "net/tcp")))
                .contains("0100007F:%04X 00000000:0000 0A".formatted(port));
    }

    @Test
    void theDumpIsPlainTextEvenBesideASilentClient() throws IOException {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            assertThat(get("/debug/pprof/goroutine?debug=2", "Host: localhost:" + port))
                    .startsWith("HTTP/1.1 200 OK\r\nContent-Type: text/plain")
                    .contains("nosniff", "20 goroutines [chan receive", "Patient.awaitMail");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/debug/pprof/, Host: [::1]:80, 200, goroutineleak",
        "/debug/pprof/, Host: rebound.invalid, 403, Host header",
        "/debug/pprof/, Host: localhost.invalid, 403, Host header",
        "/debug/pprof/, Accept: */*, 403, Host header",
        "/debug/pprof/, Host: localhost|Host: rebound.invalid, 403, Host header",
        "/debug/pprof/, Host: localhost|Sec-Fetch-Site: cross-site, 403, other sites",
        "/debug/pprof/heap, Host: localhost, 404, no such page",
        "/debug/pprof/profile?seconds=301, Host: localhost, 400, from 1 to 300",
        "/debug/pprof/trace?seconds=-1, Host: localhost, 400, from 1 to 300",
        "/debug/pprof/block?seconds=0, Host: localhost, 400, from 1 to 300",
        "/debug/pprof/mutex?seconds=99999999999999999999, Host: localhost, 400, from 1 to 300",
        "/debug/pprof/goroutine?seconds=1, Host: localhost, 400, takes no seconds"
    })
    void requestsAreJudgedByHostAndBounds(String target, String headers, int status, String words) throws IOException {
        assertThat(get(target, headers.replace("|", "\r\n")))
                .startsWith("HTTP/1.1 " + status)
                .contains(words);
    }

    @Test
    void anEndlessHeadIsCutOff() throws IOException {
        assertThat(get("/", "Padding: " + "x".repeat(100_000))).startsWith("HTTP/1.1 431");
    }

    @Test
    void mangledRequestsGetAnAnswerAndLeaveItServing() throws IOException {
        var random = new Random(6);
        List<String> pieces = List.of("\r\n", "\n", " ", "?", "&", "=", "%", "\0", "\u00ff", ":", "/", "-1", "<b>");
        for (int i = 0; i < 1_000; i++) {
            var request = new StringBuilder("GET /debug/pprof/?debug=1&seconds=x HTTP/1.1\r\nHost: localhost\r\n\r\n");
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(request.length() + 1);
                request.replace(at, at + random.nextInt(4), pieces.get(random.nextInt(pieces.size())));
            }

            assertThat(exchange(request.toString()))
                    .as(request.toString())
                    .matches("(?s)HTTP/1.1 (200|40[0345]) .*")
                    .doesNotContain("<b>");
        }
        assertThat(get("/", "Host: localhost")).startsWith("HTTP/1.1 200");
        assertThat(patient.err()).doesNotContain("Exception");
    }

    private static String get(String target, String headers) throws IOException {
        return exchange("GET " + target + " HTTP/1.1\r\n" + headers + "\r\n\r\n");
    }

    private static String exchange(String request) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(request.getBytes(ISO_8859_1));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }
}
