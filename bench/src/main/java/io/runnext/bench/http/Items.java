package io.runnext.bench.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;

/** Fetches items with the JDK's blocking client, which takes the least CPU away from the service. */
final class Items {
    private static final Gson GSON = new Gson();
    private static final int PATIENCE_MILLIS = 30_000;

    static {
        System.setProperty("http.maxConnections", "10000"); // by default only five are kept alive
    }

    private Items() {}

    static String address(int port, long id, int work) {
        return "http://127.0.0.1:" + port + "/item?id=" + id + "&work=" + work;
    }

    /** Fetches one item, and returns a checksum of all its fields. */
    static long fetch(int port, long id, int work) throws IOException {
        var connection = URI.create(address(port, id, work)).toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(PATIENCE_MILLIS);
        connection.setReadTimeout(PATIENCE_MILLIS);
        try (var body = connection.getInputStream()) {
            Item item = GSON.fromJson(new String(body.readAllBytes(), UTF_8), Item.class);
            return (item.id() * 31 + item.name().hashCode()) * 31 + item.value();
        }
    }
}
