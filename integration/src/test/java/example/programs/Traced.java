package example.programs;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.Executors;

/** Sends requests through two hops of one server, prints the trace header that each hop got, and then spins. */
public final class Traced {
    private final HttpClient client = HttpClient.newHttpClient();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    private Traced() throws IOException {}

    public static void main(String[] arguments) throws Exception {
        new Traced().run();
        Spinner.main(arguments);
    }

    private void run() throws Exception {
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/front", exchange -> {
            try {
                answer(exchange, " " + get("/back"));
            } catch (InterruptedException stopping) {
                exchange.close();
            }
        });
        server.createContext("/back", exchange -> answer(exchange, ""));
        server.start();
        try {
            for (String hops : Threads.callOnEach(10, () -> get("/front"))) System.out.println("hops " + hops);
        } finally {
            server.stop(0);
        }
    }

    private String get(String path) throws IOException, InterruptedException {
        var address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path);
        return client.send(HttpRequest.newBuilder(address).build(), BodyHandlers.discarding())
                .headers()
                .firstValue("Hops")
                .orElseThrow();
    }

    private static void answer(HttpExchange exchange, String laterHops) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders()
                    .add("Hops", exchange.getRequestHeaders().getFirst("traceparent") + laterHops);
            exchange.sendResponseHeaders(204, -1);
        }
    }
}
