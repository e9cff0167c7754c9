package io.runnext;

import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeoutDo;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.park;
import static io.runnext.Goroutines.pinned;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Processor;
import io.runnext.testkit.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SleepTest extends AtEachSize {
    @Test
    void noKindOfSleepEndsEarly() throws Exception {
        inParallel(300, index -> {
            var monitor = new Object();
            for (int i = 0; i < 5; i++) {
                long nanos = ThreadLocalRandom.current().nextLong(1, 6_000_000);
                long start = System.nanoTime();
                switch (index % 4) {
                    case 0 -> sleep(ofNanos(nanos));
                    case 1 -> Thread.sleep(ofNanos(nanos));
                    case 2 -> select(timeoutDo(ofNanos(nanos), () -> {}));
                    default -> {
                        synchronized (monitor) {
                            while (System.nanoTime() - start < nanos) TimeUnit.NANOSECONDS.timedWait(monitor, nanos);
                        }
                    }
                }
                assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(nanos);
            }
        });
    }

    @Test
    void theJdksSleepsUseTheProcessorsTimers() throws Exception {
        Thread sleeper =
                Thread.startVirtualThread(() -> LockSupport.parkNanos(ofHours(1).toNanos()));
        Await.until("it sleeps", () -> sleeper.getState() == Thread.State.TIMED_WAITING);
        assertThat(timers()).isOne();
        sleeper.interrupt();
        sleeper.join();
        assertThat(timers()).isZero();
    }

    private int timers() {
        return scheduler.core.processors().stream()
                .mapToInt(Processor::timerCount)
                .sum();
    }

    @Test
    void zeroAndNegativeDelaysComplete() throws Exception {
        var finished = new AtomicInteger();
        inParallel(100, _ -> {
            for (Duration none : List.of(Duration.ZERO, ofNanos(-1), ofSeconds(Long.MIN_VALUE), ofNanos(1))) {
                sleep(none);
                select(timeoutDo(none, finished::incrementAndGet));
            }
        });
        assertThat(finished).hasValue(400);
    }

    @Test
    void extremeDelaysNeitherOverflowNorBlockShortOnes() throws Exception {
        for (Duration extreme :
                List.of(ofSeconds(Long.MAX_VALUE), ofNanos(Long.MAX_VALUE - 1), ofNanos(Long.MAX_VALUE / 2))) {
            var sleeper = park(() -> {
                sleep(extreme);
                return "woke";
            });
            Thread jdkSleeper =
                    Thread.startVirtualThread(() -> LockSupport.parkNanos(TimeUnit.NANOSECONDS.convert(extreme)));
            sleep(ofMillis(5));
            assertThat(jdkSleeper.isAlive()).isTrue();
            jdkSleeper.interrupt();
            sleeper.thread().interrupt();
            assertThat(sleeper.failure()).isInstanceOf(InterruptedException.class);
        }
    }

    @Test
    void aPinnedGoroutineSleepsToo() {
        long start = System.nanoTime();
        pinned(() -> {
            sleep(ofMillis(3));
            Thread.sleep(3);
        });
        assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(6));
    }
}
