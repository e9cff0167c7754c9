package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.inStrictOrder;
import static io.runnext.Goroutines.pingPong;
import static io.runnext.Goroutines.pinned;
import static io.runnext.Goroutines.spinUntil;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import java.time.Instant;
import java.util.ArrayList;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who runs when, where it takes one particular number of processors to see it. */
class SchedulingOrderTest {
    private final AtomicBoolean stop = new AtomicBoolean();

    @Test
    void sleepersWakeInDeadlineOrder() throws Exception {
        var order = new ArrayList<Integer>();
        inStrictOrder(() -> {
            Instant first = Go.clock().instant().plusMillis(500);
            inParallel(5, index -> {
                int slot = index * 3 % 5;
                select(Go.deadlineDo(first.plusMillis(100L * slot), () -> order.add(slot)));
            });
        });
        assertThat(order).containsExactly(0, 1, 2, 3, 4);
    }

    @Test
    void twoPingPongPairsShareOneProcessor() throws Exception {
        var first = new AtomicLong();
        var second = new AtomicLong();
        Goroutines.run(1, () -> {
            pingPong(stop, first::incrementAndGet);
            pingPong(stop, second::incrementAndGet);
            Await.until("a million exchanges", () -> first.get() + second.get() > 1_000_000);
            stop.set(true);
        });
        assertThat((double) first.get() / second.get()).isBetween(1 / 20.0, 20.0);
    }

    @Test
    void aTimeoutFiresBesideASpinnerOnTheOnlyProcessor() throws Exception {
        Goroutines.run(1, () -> {
            go(() -> spinUntil(stop));
            assertThat(new Semaphore(0).tryAcquire(300, TimeUnit.MILLISECONDS)).isFalse();
            stop.set(true);
        });
    }

    @Test
    void nothingIsPreemptedWhileNobodyWaits() throws Exception {
        Goroutines.run(1, () -> {
            Channel<Integer> empty = Channel.unbuffered();
            for (long start = System.nanoTime(); System.nanoTime() - start < 100_000_000; ) empty.tryReceive();
            assertThat(Scheduler.current().core.machines.totals().preemptions).isZero();
        });
    }

    @ParameterizedTest(name = "the holder is parked: {0}")
    @ValueSource(booleans = {true, false})
    @SuppressWarnings("LockNotBeforeTry") // the waiter has only to get the lock, which ends with the test
    void aPinnedGoroutineGetsALockWhoseHolderNeedsTheOnlyProcessor(boolean parked) throws Exception {
        var monitor = new Object();
        var lock = new ReentrantLock();
        var events = new ConcurrentLinkedQueue<String>();
        Goroutines.run(1, () -> {
            WaitGroup waiters;
            synchronized (monitor) {
                lock.lock();
                waiters = start(
                        2,
                        index -> pinned(() -> {
                            events.add("waiting");
                            if (index == 0) lock.lock();
                            synchronized (monitor) {
                                events.add("got it");
                            }
                        }));
                Channel<Integer> empty = Channel.unbuffered();
                while (events.size() < 2) {
                    if (parked) sleep(ofMillis(1));
                    else empty.tryReceive();
                }
                lock.unlock();
            }
            waiters.await();
        });
        assertThat(events).containsExactly("waiting", "waiting", "got it", "got it");
    }

    @Test
    void aFloodedSchedulerDoesNotStopAnother() throws Exception {
        try (Scheduler flooded = Goroutines.scheduler(1)) {
            for (int i = 0; i < 10_000; i++) {
                flooded.go(() -> {
                    while (!stop.get()) gosched();
                });
            }
            Goroutines.run(1, () -> {
                for (int i = 0; i < 50; i++) Go.run(() -> sleep(ofMillis(1)));
            });
            assertThat(flooded.goroutineCount()).isEqualTo(10_000);
            stop.set(true);
        }
    }

    @Test
    void startsWithAThousandProcessors() throws Exception {
        var sum = new LongAdder();
        Goroutines.run(1024, () -> {
            assertThat(Go.maxProcs()).isEqualTo(1024);
            inParallel(1_000, index -> {
                sleep(ofMillis(1));
                sum.add(index);
            });
        });
        assertThat(sum.sum()).isEqualTo(499_500);
    }
}
