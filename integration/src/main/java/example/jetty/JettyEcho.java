package example.jetty;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.VirtualThreadPool;

/**
 * Jetty, wholly on virtual threads. {@code /echo} answers with the request's body. {@code /relay} gets that answer from
 * the server's own TLS port, with the JDK's client. Keys come from the {@code javax.net.ssl} properties.
 */
public final class JettyEcho extends Handler.Abstract {
    private final HttpClient client = HttpClient.newBuilder()
            .executor(Executors.newVirtualThreadPerTaskExecutor())
            .build();
    private final ServerConnector secure;

    private JettyEcho(ServerConnector secure) {
        this.secure = secure;
    }

    public static void main(String[] arguments) throws Exception {
        var server = new Server(new VirtualThreadPool());
        var tls = new SslContextFactory.Server();
        tls.setSslContext(SSLContext.getDefault());
        var plain = new ServerConnector(server);
        var secure = new ServerConnector(server, tls);
        for (var connector : new ServerConnector[] {plain, secure}) {
            connector.setHost("127.0.0.1");
            connector.setAcceptQueueSize(1024);
            server.addConnector(connector);
        }
        server.setHandler(new JettyEcho(secure));
        server.start();
        System.out.println("started on port " + plain.getLocalPort() + " and TLS port " + secure.getLocalPort() + ".");
        server.join();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        byte[] body = Content.Source.asInputStream(request).readAllBytes();
        if (Request.getPathInContext(request).equals("/relay")) body = relay(body);
        response.getHeaders().put("Served-By", Thread.currentThread().toString());
        try (var out = Content.Sink.asOutputStream(response)) {
            out.write(body);
        }
        callback.succeeded();
        return true;
    }

    private byte[] relay(byte[] body) throws IOException, InterruptedException {
        var echo = URI.create("https://127.0.0.1:" + secure.getLocalPort() + "/echo");
        return client.send(
                        HttpRequest.newBuilder(echo)
                                .POST(BodyPublishers.ofByteArray(body))
                                .build(),
                        BodyHandlers.ofByteArray())
                .body();
    }
}
