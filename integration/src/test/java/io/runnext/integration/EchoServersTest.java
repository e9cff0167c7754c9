package io.runnext.integration;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import example.helidon.HelidonEcho;
import example.jetty.JettyEcho;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jetty and Helidon, with the agent. */
class EchoServersTest {
    private static final String PASSWORD = "throwaway";

    @Test
    void helidonEchoesEveryBody() throws Exception {
        try (var server = new Server(HelidonEcho.class, "helidon", HttpClient.newBuilder())) {
            echoUnderLoad(server, server.address("http", "started on port").resolve("/echo"), 100);
        }
    }

    @Test
    void jettyEchoesEveryBodyInTheClearOverTlsAndThroughTheJdksClient(@TempDir Path folder) throws Exception {
        Path keys = folder.resolve("keys.p12");
        Jvm.tool("keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=jetty", "-ext", "san=ip:127.0.0.1")
                .add("-keystore", keys, "-storepass", PASSWORD)
                .run()
                .successfulOut();
        try (var server = new Server(
                JettyEcho.class,
                "jetty",
                HttpClient.newBuilder().sslContext(trusting(keys)),
                "-Djavax.net.ssl.keyStore=" + keys,
                "-Djavax.net.ssl.keyStorePassword=" + PASSWORD,
                "-Djavax.net.ssl.trustStore=" + keys,
                "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)) {
            URI plain = server.address("http", "started on port");
            echoUnderLoad(server, plain.resolve("/echo"), 100);
            echoUnderLoad(server, server.address("https", "TLS port").resolve("/echo"), 20);
            echoUnderLoad(server, plain.resolve("/relay"), 20);
        }
    }

    private static void echoUnderLoad(Server server, URI echo, int users) throws Exception {
        server.load(users, 20, random -> {
            // A few bodies are larger than a socket's buffers, so that reads and writes stop half-way.
            byte[] body = new byte[random.nextInt(100) == 0 ? 2_000_000 : random.nextInt(1, 4_000)];
            random.nextBytes(body);
            var request = HttpRequest.newBuilder(echo).POST(BodyPublishers.ofByteArray(body));
            assertArrayEquals(body, server.send(request, BodyHandlers.ofByteArray()));
        });
    }

    private static SSLContext trusting(Path keys) throws Exception {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
