package example.helidon;

import io.helidon.webserver.WebServer;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;

/** Helidon's web server, which gives each connection a virtual thread. {@code /echo} answers with the request's body. */
public final class HelidonEcho {
    private HelidonEcho() {}

    public static void main(String[] arguments) {
        WebServer server = WebServer.builder()
                .host("127.0.0.1")
                .routing(routes -> routes.post("/echo", HelidonEcho::echo))
                .build()
                .start();
        System.out.println("started on port " + server.port() + ".");
    }

    private static void echo(ServerRequest request, ServerResponse response) {
        byte[] body = request.content().as(byte[].class);
        response.header("Served-By", Thread.currentThread().toString()).send(body);
    }
}
