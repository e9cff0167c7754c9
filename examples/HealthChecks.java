import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;

/**
 * Shows what preemption does for a service that has no line of runnext in it. It starts the service twice on loopback,
 * on the JDK's scheduler and on runnext, gives each core a request that computes for two seconds, and meanwhile checks
 * the service's health.
 *
 * <pre>./runnext run examples/HealthChecks.java</pre>
 */
public final class HealthChecks {
    private static final Duration HEAVY_WORK = Duration.ofSeconds(2);
    private static final Duration CHECK_EVERY = Duration.ofMillis(50);

    private HealthChecks() {}

    public static void main(String[] args) throws Exception {
        if (List.of(args).contains("--serve")) {
            serve();
        } else {
            measure("JDK scheduler", false);
            measure("runnext", true);
        }
    }

    /** The service: one virtual thread for each request. It ends when its standard input does. */
    private static void serve() throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/health", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.createContext("/heavy", HealthChecks::compute);
        server.start();
        System.out.println("port " + server.getAddress().getPort());
        System.in.readAllBytes();
        server.stop(0);
    }

    private static void compute(HttpExchange exchange) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush(); // tells the client that the work has begun
        long state = 1;
        for (long start = System.nanoTime(); System.nanoTime() - start < HEAVY_WORK.toNanos(); ) {
            for (int i = 0; i < 1000; i++) state = state * 6364136223846793005L + 1;
        }
        exchange.getResponseBody().write((int) state);
        exchange.close();
    }

    private static void measure(String label, boolean onRunnext) throws Exception {
        Process service = startService(onRunnext);
        try (var stopsIt = service.getOutputStream()) {
            String greeting = service.inputReader()
                    .lines()
                    .filter(line -> line.startsWith("port "))
                    .findFirst()
                    .orElseThrow();
            URI root = URI.create("http://127.0.0.1:" + greeting.substring("port ".length()));
            get(root, "/health").close(); // loads its classes
            int cores = Runtime.getRuntime().availableProcessors();
            List<InputStream> heavy = new ArrayList<>();
            for (int i = 0; i < cores; i++) heavy.add(get(root, "/heavy"));
            System.out.printf("%-14s beside %d heavy requests, %s%n", label + ":", cores, checkHealth(root));
            for (InputStream response : heavy) response.readAllBytes();
        }
        service.waitFor();
    }

    /** Checks for half as long as the heavy requests last. */
    private static String checkHealth(URI root) throws IOException, InterruptedException {
        long end = System.nanoTime() + HEAVY_WORK.toNanos() / 2;
        int answered = 0;
        long slowest = 0;
        for (long start; (start = System.nanoTime()) - end < 0; Thread.sleep(CHECK_EVERY)) {
            get(root, "/health").close();
            long now = System.nanoTime();
            slowest = Math.max(slowest, now - start);
            if (now - end < 0) answered++;
        }
        return "%d health checks answered in a second; the slowest took %d ms".formatted(answered, slowest / 1_000_000);
    }

    /** Runs this program's own command line again, with the agent switched on or off. */
    private static Process startService(boolean onRunnext) throws IOException {
        ProcessHandle.Info self = ProcessHandle.current().info();
        List<String> command = new ArrayList<>(List.of(self.command().orElseThrow(), "-Drunnext.enabled=" + onRunnext));
        command.addAll(List.of(self.arguments().orElseThrow()));
        command.add("--serve");
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static InputStream get(URI root, String path) throws IOException {
        return root.resolve(path).toURL().openConnection(Proxy.NO_PROXY).getInputStream();
    }
}
