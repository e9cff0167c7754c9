package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Go.select;
import static io.runnext.Go.timeout;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Mode;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
    private static final int MILLION = 1_000_000;
    /** Idle workers and grown tables stay; a leak of one small object a round would be several times this. */
    private static final long SLACK_BYTES = 6 << 20;

    @Test
    void aMillionGoroutinesParkAtOnceInTwoGigabytes() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of("-Xms2g", "-Xmx2g"), MemoryTest.class, "parkAMillion");
    }

    static void parkAMillion() throws Exception {
        Channel<Integer> gate = Channel.unbuffered();
        var arrived = new CountDownLatch(MILLION);
        var finished = new LongAdder();
        WaitGroup all = Goroutines.start(MILLION, _ -> {
            arrived.countDown();
            gate.receiveOrNull();
            finished.increment();
        });
        arrived.await();
        assertThat(Go.goroutineCount()).isEqualTo(MILLION);
        System.out.printf("a million parked goroutines: %d bytes each%n", Jvm.usedHeap() / MILLION);
        gate.close();
        all.await();
        assertThat(finished.sum()).isEqualTo(MILLION);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancelTimeouts", "interruptSends"})
    void aMillionAbandonedWaitsLeaveNothingBehind(String program) throws Exception {
        Jvm.check(Mode.LIBRARY, List.of("-Xmx128m", "-Drunnext.maxprocs=1"), MemoryTest.class, program);
    }

    /** Each round starts an hour's time-out in a select, with a case that loses, and another in the JDK. */
    static void cancelTimeouts() throws Exception {
        Channel<Integer> silent = Channel.unbuffered();
        assertFlatHeap("cancelled time-outs", () -> {
            Channel<Semaphore> requests = Channel.unbuffered();
            for (int i = 0; i < MILLION; i++) {
                go(() -> {
                    var reply = new Semaphore(0);
                    requests.send(reply);
                    gosched();
                    reply.release();
                });
                Semaphore reply = select(
                        requests.onReceive(request -> request),
                        silent.onReceive(_ -> null),
                        timeout(ofHours(1), () -> null));
                assertThat(reply.tryAcquire(1, TimeUnit.HOURS)).isTrue();
            }
            for (int i = 0; i < MILLION / 4; i++) {
                WaitGroup self =
                        Goroutines.start(1, _ -> Goroutines.start(1, _ -> {}).await(ofHours(1)));
                self.await();
            }
        });
        assertThat(silent.trySend(1)).isFalse();
    }

    static void interruptSends() throws Exception {
        Channel<Integer> full = Channel.buffered(2);
        full.send(1);
        full.send(2);
        var refused = new AtomicInteger();
        assertFlatHeap("interrupted sends", () -> {
            Thread sender = Thread.currentThread();
            for (int i = 0; i < MILLION; i++) {
                go(sender::interrupt);
                try {
                    full.send(i);
                } catch (InterruptedException _) {
                    refused.incrementAndGet();
                }
            }
        });
        assertThat(refused).hasValue(MILLION);
        assertThat(full.size()).isEqualTo(2);
        full.close();
        assertThat(full).containsExactly(1, 2);
    }

    private static void assertFlatHeap(String what, Go.Body work) throws Exception {
        Go.run(() -> assertThat(Go.goroutineCount()).isOne());
        long before = Jvm.usedHeap();
        Go.run(work);
        long growth = Jvm.usedHeap() - before;
        System.out.printf("a million %s: the heap grew by %d kB%n", what, growth / 1024);
        assertThat(growth).isLessThan(SLACK_BYTES);
    }
}
