import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.runnext.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Crawls a small site of its own, a few pages at a time. One page never answers, and the deadline ends the wait for it.
 *
 * <pre>./runnext run examples/Crawler.java [SECONDS]</pre>
 */
public final class Crawler {
    private static final int LIMIT = 4;
    private static final Pattern LINK = Pattern.compile("href=\"(/[^\"]*)\"");

    private final HttpClient client = HttpClient.newHttpClient();
    private final Set<URI> seen = ConcurrentHashMap.newKeySet();
    private final Set<URI> fetched = ConcurrentHashMap.newKeySet();

    private Crawler() {}

    public static void main(String[] args) throws Exception {
        Duration patience = Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 3);
        try (var site = new Site()) {
            new Crawler().crawl(site.home(), patience);
            System.out.println("the site served at most " + site.mostAtOnce + " requests at once");
        }
    }

    private void crawl(URI home, Duration patience) throws Exception {
        try (Scope scope = Scope.builder().limit(LIMIT).timeout(patience).open()) {
            follow(scope, home);
            scope.join();
        } catch (TimeoutException e) {
            seen.removeAll(fetched);
            System.out.println(
                    "gave up on " + seen.stream().map(URI::getPath).sorted().toList());
        }
        System.out.println("fetched " + fetched.size() + " pages");
    }

    private void follow(Scope scope, URI page) {
        if (!seen.add(page)) return;
        scope.go(() -> {
            String html = client.send(HttpRequest.newBuilder(page).build(), BodyHandlers.ofString())
                    .body();
            fetched.add(page);
            for (Matcher link = LINK.matcher(html); link.find(); ) follow(scope, page.resolve(link.group(1)));
        });
    }

    /** Pages /0 to /39, each with links to three others. The last also links to /stuck. */
    private static final class Site implements AutoCloseable {
        private static final int PAGES = 40;

        private final HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::serve);
        private final AtomicInteger active = new AtomicInteger();
        private final AtomicInteger mostAtOnce = new AtomicInteger();

        Site() throws IOException {
            server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
            server.start();
        }

        URI home() throws Exception {
            InetSocketAddress address = server.getAddress();
            return new URI("http", null, address.getAddress().getHostAddress(), address.getPort(), "/0", null, null);
        }

        private void serve(HttpExchange exchange) throws IOException {
            String name = exchange.getRequestURI().getPath().substring(1);
            try (exchange) {
                mostAtOnce.accumulateAndGet(active.incrementAndGet(), Math::max);
                Thread.sleep(name.equals("stuck") ? Duration.ofDays(1) : Duration.ofMillis(10));
                active.decrementAndGet();
                byte[] html = page(Integer.parseInt(name)).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, html.length);
                exchange.getResponseBody().write(html);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private static String page(int number) {
            var html = new StringBuilder(number == PAGES - 1 ? "<a href=\"/stuck\">more</a>" : "");
            for (int i = 1; i <= 3; i++) html.append("<a href=\"/%d\">more</a>".formatted((3 * number + i) % PAGES));
            return html.toString();
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }
}
