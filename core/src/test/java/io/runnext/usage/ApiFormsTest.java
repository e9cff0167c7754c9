package io.runnext.usage;

import static io.runnext.Go.blocking;
import static io.runnext.Go.call;
import static io.runnext.Go.clock;
import static io.runnext.Go.deadline;
import static io.runnext.Go.go;
import static io.runnext.Go.goroutineCount;
import static io.runnext.Go.gosched;
import static io.runnext.Go.maxProcs;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.otherwiseDo;
import static io.runnext.Go.run;
import static io.runnext.Go.select;
import static io.runnext.Go.setMaxProcs;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeout;
import static io.runnext.Go.uninterruptibly;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Channel;
import io.runnext.Mutex;
import io.runnext.Scheduler;
import io.runnext.Scope;
import io.runnext.Simulation;
import io.runnext.WaitGroup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/**
 * The forms that programs are written against, from outside the package and with no type hints. Each method declares
 * only the exceptions that such a program should have to.
 */
class ApiFormsTest {
    private final AtomicInteger worked = new AtomicInteger();

    private void work() {
        worked.incrementAndGet();
    }

    private static String compute() {
        return "computed";
    }

    private static String read() throws IOException {
        return Files.exists(Path.of("").toRealPath()) ? "row" : "none";
    }

    @Test
    void statements() throws InterruptedException {
        Channel<String> done = Channel.unbuffered();
        go(() -> done.send(read()));
        run(() -> work());
        String value = call(() -> compute());
        String row = blocking(() -> compute());
        blocking(() -> work());
        gosched();
        sleep(Duration.between(clock().instant(), clock().instant()));
        assertThat(List.of(done.receive(), value, row)).containsExactly("row", "computed", "computed");
        assertThat(worked).hasValue(2);
    }

    @Test
    void checkedExceptionsKeepTheirType() throws IOException, InterruptedException {
        assertThat(call(() -> read()) + blocking(() -> read())).isEqualTo("rowrow");
        Channel<Integer> silent = Channel.unbuffered();
        String row = select(silent.onReceive(v -> "value"), otherwise(() -> read()));
        assertThat(row).isEqualTo("row");
    }

    @Test
    void channels() throws InterruptedException {
        Channel<String> c = Channel.buffered(2);
        c.send("a");
        String first = c.receive();
        assertThat(c.trySend("b")).isTrue();
        c.close();
        assertThat(List.of(c.size(), c.capacity())).containsExactly(1, 2);
        for (String v : c) assertThat(first + v).isEqualTo("ab");
        assertThat(c.size()).isZero();
    }

    @Test
    void selects() throws InterruptedException {
        Channel<Integer> a = Channel.unbuffered();
        Channel<String> b = Channel.buffered(1);
        var results = new ArrayList<String>();
        for (int round = 0; round < 3; round++) {
            if (round == 2) a.close();
            boolean condition = round == 0;
            String r = select(
                    a.onReceive(v -> "received").orClosed(() -> "closed"),
                    b.onSend("x", () -> "sent").when(condition),
                    timeout(ofMillis(1), () -> "late"));
            results.add(r);
        }
        List<Integer> inferred =
                select(a.onReceive(v -> List.of(v), () -> List.of()), deadline(Instant.MAX, () -> List.of(0)));
        select(b.onReceiveDo(v -> results.add(v)), otherwiseDo(() -> work()));
        assertThat(results).containsExactly("sent", "late", "closed", "x");
        assertThat(inferred).isEmpty();
    }

    @Test
    void groupsLocksAndSchedulers() throws InterruptedException {
        var wg = new WaitGroup();
        Lock mu = new Mutex();
        try (Scheduler s = Scheduler.builder().maxProcs(2).build()) {
            wg.add(3);
            s.go(() -> {
                worked.addAndGet(setMaxProcs(maxProcs()) * Integer.signum(goroutineCount()));
                wg.done();
            });
            s.executor().execute(wg::done);
            s.threadFactory().newThread(wg::done).start();
            wg.go(() -> {
                mu.lock();
                try {
                    work();
                } finally {
                    mu.unlock();
                }
            });
            wg.await();
        }
        assertThat(worked).hasValue(3);
    }

    @Test
    void scopesAndSimulations() throws Exception {
        try (Scope scope = Scope.open()) {
            Future<String> f = scope.fork(() -> compute());
            scope.go(() -> work());
            scope.join();
            assertThat(f.get()).isEqualTo("computed");
        }
        try (Scope scope = Scope.withTimeout(ofHours(1))) {
            scope.go(() -> uninterruptibly(() -> work()));
            scope.join();
        }
        Simulation.run(1, () -> work());
        assertThat(worked).hasValue(3);
    }
}
