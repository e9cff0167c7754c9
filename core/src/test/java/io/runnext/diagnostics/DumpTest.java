package io.runnext.diagnostics;

import static io.runnext.Go.go;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Channel;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.GoroutineInfo;
import io.runnext.Mutex;
import io.runnext.Scheduler;
import io.runnext.SchedulerMXBean;
import io.runnext.SchedulerMetrics;
import io.runnext.WaitGroup;
import io.runnext.testkit.Await;
import io.runnext.testkit.Mode;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DumpTest {
    /** Scenario 12. */
    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void tenParkedGoroutinesCountAsTenEachWithItsReason(Mode mode) throws Exception {
        Programs.run(mode, DumpTest.class, "parkTen");
    }

    static void parkTen() throws Exception {
        var mutex = new Mutex();
        var lock = new ReentrantLock();
        var group = new WaitGroup();
        var monitor = new Object();
        var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        mutex.lock();
        lock.lock();
        group.add(1);
        synchronized (monitor) {
            go(() -> Channel.unbuffered().send(1));
            go(() -> Channel.unbuffered().receive());
            go(() -> Go.select(Channel.unbuffered().onReceive(_ -> 1), Go.timeout(Duration.ofHours(1), () -> 2)));
            go(() -> Thread.sleep(3_600_000));
            go(server::accept);
            go(mutex::lock);
            go(group::await);
            go(lock::lock);
            go(new CountDownLatch(1)::await);
            go(() -> {
                synchronized (monitor) {
                    monitor.notifyAll();
                }
            });
            List<String> reasons = List.of(
                    "chan send",
                    "chan receive",
                    "select",
                    "sleep",
                    "IO wait",
                    "sync.Mutex.Lock",
                    "sync.WaitGroup.Wait",
                    "ReentrantLock.lock",
                    "CountDownLatch.await",
                    "monitor enter");
            Await.until(
                    "each waits for its reason",
                    () -> Diagnostics.goroutines().stream()
                            .map(GoroutineInfo::waitReason)
                            .toList()
                            .equals(reasons));

            SchedulerMetrics metrics = Diagnostics.metrics();
            assertThat(metrics.goroutines()).isEqualTo(10).isEqualTo(Go.goroutineCount());
            assertThat(metrics.waitingByReason()).containsEntry("chan send", 1L).containsEntry("park", 2L);
            assertThat(metrics.latencyQuantile(1)).isPositive();
            var bean = JMX.newMXBeanProxy(
                    ManagementFactory.getPlatformMBeanServer(),
                    new ObjectName(SchedulerMXBean.NAME),
                    SchedulerMXBean.class);
            assertThat(bean.getGoroutinesWaiting()).isEqualTo(10).isEqualTo(bean.getGoroutines());
            assertThat(bean.getWaitingByReason()).isEqualTo(metrics.waitingByReason());
            assertThat(bean.getLocalQueueLengths()).hasSize(Go.maxProcs());
            assertThat(bean.getLatencyCounts()).hasSameSizeAs(bean.getLatencyBoundsNanos());
            assertThat(bean.getNetworkWaits()).isPositive();
        }
    }

    @Test
    void equalStacksAreGroupedWithTheirTimeAndCreatorAndNamesStayOnTheirLine() throws Exception {
        String dump = Programs.run(Mode.LIBRARY, DumpTest.class, "parkAlike");

        assertThat(dump)
                .startsWith("goroutine dump: 13 goroutines\n")
                .containsPattern("\n12 goroutines \\[chan receive, (\\d{3} ms|[\\d.]+ s).*]: .* and 2 more\n"
                        + "\tat .*Channel.receive.*\n\tat .*DumpTest.lambda\\$parkAlike.*\n(\tat .*\n)*"
                        + "created by goroutine 1\n")
                .containsPattern("\ngoroutine 1 \"boss\\?goroutine 9\\?\\[2J\" \\[sleep, ")
                .contains("created by a thread that is no goroutine", "thread \"main\" [RUNNABLE]:");
    }

    static void parkAlike() throws Exception {
        Channel<String> never = Channel.unbuffered();
        go(() -> {
            Thread.currentThread().setName("boss\ngoroutine 9\033[2J");
            for (int i = 0; i < 12; i++) go(() -> never.receive());
            Go.sleep(Duration.ofHours(1));
        });
        Programs.awaitWaiting(13);
        Thread.sleep(200);
        System.out.print(Diagnostics.dump());
    }

    @Test
    void goroutinesOfEverySchedulerShowWhetherRunningOrNotYetStarted() throws Exception {
        assertThat(Programs.run(Mode.LIBRARY, DumpTest.class, "queueBehindASpinner"))
                .startsWith("goroutine dump: 301 goroutines\n")
                .containsPattern("\\[(running|syscall)]:\n(\tat .*\n)*\tat .*DumpTest.lambda\\$queueBehindASpinner")
                .contains("300 goroutines [runnable, not started]");
    }

    static void queueBehindASpinner() throws Exception {
        Scheduler scheduler = Scheduler.builder().maxProcs(1).maxThreads(1).build();
        var spinning = new CountDownLatch(1);
        scheduler.go(() -> {
            spinning.countDown();
            while (true) Thread.onSpinWait();
        });
        spinning.await();
        for (int i = 0; i < 300; i++) scheduler.go(() -> {});
        assertThat(Diagnostics.metrics(scheduler).runnable()).isEqualTo(300);
        System.out.print(Diagnostics.dump());
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void lookingAtBusyGoroutinesLosesNoWakeUpAndReportsNothingFalse(Mode mode) throws Exception {
        Programs.run(mode, DumpTest.class, "churnWhileLooking", "-Xmx64m");
    }

    static void churnWhileLooking() throws Exception {
        var group = new WaitGroup();
        var looks = new AtomicInteger();
        var locks = new Object[] {new Object(), new Object()};
        var lock = new ReentrantLock();
        for (int i = 0; i < 8; i++) {
            group.go(() -> {
                while (looks.get() < 400) {
                    synchronized (locks[0]) {
                        lock.lock();
                        try {
                            synchronized (locks[1]) {
                                Go.run(Go::gosched);
                            }
                        } finally {
                            lock.unlock();
                        }
                    }
                    Channel<Integer> reply = Channel.unbuffered();
                    Scheduler.current()
                            .threadFactory()
                            .newThread(() -> reply.close())
                            .start();
                    for (int never : reply) throw new AssertionError(never);
                }
            });
        }
        while (looks.incrementAndGet() < 400) {
            assertThat(Diagnostics.deadlocks()).isEmpty();
            if (looks.get() % 10 == 0) assertThat(Diagnostics.dump()).startsWith("goroutine dump");
            if (looks.get() % 40 == 0) assertThat(Diagnostics.leaks()).isEmpty();
        }
        group.await();
        Await.until("all have been counted out", () -> Go.goroutineCount() == 0);
    }
}
