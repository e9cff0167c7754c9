package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import example.bank.BankApplication;
import io.runnext.testkit.Await;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Spring Boot on Tomcat with virtual threads, HikariCP and PostgreSQL, with the agent. */
class SpringBootTest {
    private static final String POOL = "com.zaxxer.hikari:type=Pool (bank)";
    private static final String ALL_THE_MONEY = "100000";

    private Postgres postgres;
    private Server server;
    private URI bank;

    @BeforeEach
    void start(@TempDir Path folder, TestInfo test) throws Exception {
        postgres = new Postgres(folder, test);
        var options =
                Stream.concat(postgres.springOptions(), Stream.of("-Dserver.port=0", "-Dspring.sql.init.mode=always"));
        server = new Server(BankApplication.class, "spring", HttpClient.newBuilder(), options.toArray(String[]::new));
        bank = server.address("http", "Tomcat started on port");
    }

    @AfterEach
    void stop() throws Exception {
        if (server != null) server.close();
        if (postgres != null) postgres.stop();
    }

    @Test
    void concurrentTransfersLeaveEveryBalanceRight() throws Exception {
        var expected = new AtomicLongArray(balances());

        server.load(100, 10, random -> {
            int from = random.nextInt(expected.length());
            int to = random.nextInt(expected.length());
            int amount = random.nextInt(1, 100);
            send("POST", "/transfers?from=%d&to=%d&amount=%d".formatted(from, to, amount));
            expected.addAndGet(from, -amount);
            expected.addAndGet(to, amount);
            assertThat(send("GET", "/total")).isEqualTo(ALL_THE_MONEY);
        });

        assertThat(expected).hasArray(balances());
    }

    @Test
    void healthChecksAnswerBesideTwoThousandBorrowersOfFiftyConnections() throws Exception {
        Await.until("the pool is full", () -> server.number(POOL, "TotalConnections") == 50);
        var audit = new FutureTask<>(() -> send("POST", "/audit?auditors=2000"));
        Thread.startVirtualThread(audit);
        Await.until(
                "most borrowers wait", () -> audit.isDone() || server.number(POOL, "ThreadsAwaitingConnection") > 1500);

        for (int check = 0; check < 20; check++) {
            assertThat(send("GET", "/health")).isEqualTo("UP");
        }

        assertThat(audit).isNotDone();
        send("POST", "/audit/stop");
        assertThat(audit.get()).isEqualTo("[" + ALL_THE_MONEY + "]");
    }

    private long[] balances() throws IOException, InterruptedException {
        return JsonMapper.shared().readValue(send("GET", "/balances"), long[].class);
    }

    private String send(String method, String path) throws IOException, InterruptedException {
        return server.send(
                HttpRequest.newBuilder(bank.resolve(path)).method(method, BodyPublishers.noBody()),
                BodyHandlers.ofString());
    }
}
