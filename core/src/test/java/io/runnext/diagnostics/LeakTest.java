package io.runnext.diagnostics;

import static io.runnext.Go.go;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.runnext.Channel;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.GoroutineInfo;
import io.runnext.Scheduler;
import io.runnext.testkit.Await;
import io.runnext.testkit.Mode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeakTest {
    /** Scenario 21. */
    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseZGC"})
    void exactlyTheAbandonedSendersAreReported(String collector) throws Exception {
        Programs.run(Mode.LIBRARY, LeakTest.class, "abandonHalf", collector);
    }

    @Test
    void theLaunchersAgentFindsThemAllToo() throws Exception {
        Programs.run(Mode.AGENT, LeakTest.class, "abandonHalf", Programs.WITHOUT_JVMTI);
    }

    static void abandonHalf() throws Exception {
        Channel<Integer> kept = Channel.unbuffered();
        for (int i = 0; i < 100; i++) go(LeakTest::abandoned);
        for (int i = 0; i < 100; i++) go(() -> kept.send(1));
        awaitWaitingOn("chan send", 200);

        assertThat(Diagnostics.leaks()).hasSize(100).allSatisfy(leak -> {
            assertThat(leak.waitReason()).isEqualTo("chan send");
            assertThat(leak.stack()).anyMatch(frame -> frame.getMethodName().equals("abandoned"));
        });
        assertThat(Diagnostics.leaks()).isEmpty();
        assertThat(Diagnostics.goroutines()).hasSize(100).hasSize(Go.goroutineCount());
        for (int i = 0; i < 100; i++) kept.receive();
        Await.until("the others end", () -> Go.goroutineCount() == 0);
    }

    @Test
    void whatATimerASocketAnInterruptOrALiveGoroutineCanWakeIsNoLeak() throws Exception {
        Programs.run(Mode.LIBRARY, LeakTest.class, "wakeable");
    }

    static void wakeable() throws Exception {
        ThreadFactory threads = Scheduler.getDefault().threadFactory();
        go(() -> Go.select(Channel.unbuffered().onReceive(_ -> 1), Go.timeout(Duration.ofHours(1), () -> 2)));
        go(() -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
        go(() -> {
            Channel<Integer> later = Channel.unbuffered();
            go(later::receive);
            Thread.sleep(3_600_000);
            later.send(1);
        });
        Thread interruptible = threads.newThread(() -> new Semaphore(0).acquireUninterruptibly());
        interruptible.start();
        ExecutorService executor = Executors.newThreadPerTaskExecutor(threads);
        executor.execute(() -> new CompletableFuture<>().join());
        threads.newThread(() -> new CompletableFuture<>().join()).start();
        awaitWaitingOn("park", 3);
        awaitWaitingOn("IO wait", 1);
        Programs.awaitWaiting(7);

        List<GoroutineInfo> leaks = Diagnostics.leaks();

        assertThat(leaks)
                .singleElement()
                .extracting(GoroutineInfo::waitReason)
                .asString()
                .startsWith("CompletableFuture");
        assertThat(Diagnostics.goroutines()).hasSize(6).hasSize(Go.goroutineCount());
        assertThat(interruptible.isAlive() && !executor.isShutdown()).isTrue();
    }

    @Test
    void withoutACollectionItRefusesAndLosesNothing() throws Exception {
        Programs.run(Mode.LIBRARY, LeakTest.class, "refused", "-XX:+DisableExplicitGC");
    }

    static void refused() throws Exception {
        go(LeakTest::abandoned);
        awaitWaitingOn("chan send", 1);

        assertThatIllegalStateException().isThrownBy(Diagnostics::leaks).withMessageContaining("DisableExplicitGC");
        assertThat(Diagnostics.goroutines()).hasSize(1);
    }

    private static void abandoned() throws InterruptedException {
        Channel.unbuffered().send(1);
    }

    private static void awaitWaitingOn(String reason, long count) throws InterruptedException {
        Await.until(
                count + " in " + reason,
                () -> Diagnostics.metrics().waitingByReason().getOrDefault(reason, 0L) == count);
    }
}
