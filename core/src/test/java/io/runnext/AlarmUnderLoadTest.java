package io.runnext;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Processor;
import io.runnext.testkit.Await;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Alarms and tickers on real processors, in real time. */
class AlarmUnderLoadTest {
    private static final int ROUNDS = 100_000;

    @Test
    void nothingArrivesEarly() throws Exception {
        long start = System.nanoTime();
        Go.after(ofMillis(20)).receive();
        try (Ticker ticker = Ticker.every(ofMillis(5))) {
            for (int i = 0; i < 4; i++) ticker.receive();
        }
        assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(40));
    }

    @Test
    void noStaleValueArrivesWhenResetRacesWithFiring() throws Exception {
        Alarm alarm = Go.after(ofDays(1));
        for (int i = 0; i < ROUNDS; i++) {
            assertThat(alarm.reset(ofNanos(1 + i % 2000))).isTrue();
            for (int spin = i % 64; spin > 0; spin--) Thread.onSpinWait();
            assertThat(alarm.reset(ofDays(1))).isTrue();
            assertThat(alarm.tryReceive()).isNull();
        }
    }

    @Test
    void aCallbackRunsExactlyWhenStopSaysThatItWasTooLate() throws Exception {
        var ran = new AtomicInteger();
        int tooLate = 0;
        try (Scheduler scheduler = Scheduler.builder().maxProcs(2).build()) {
            Channel<Alarm> alarms = Channel.unbuffered();
            scheduler.go(() -> {
                for (int i = 0; i < ROUNDS / 5; i++) alarms.send(Go.afterFunc(ofNanos(i), ran::incrementAndGet));
                alarms.close();
            });
            for (Alarm alarm : alarms) tooLate += alarm.stop() ? 0 : 1;
        }
        assertThat(ran).hasValue(tooLate);
    }

    @Test
    void abandonedOnesLeaveTheSchedulerLongBeforeTheyAreDue() throws Exception {
        try (Scheduler scheduler = Scheduler.builder().maxProcs(2).build()) {
            CompletableFuture.runAsync(
                            () -> {
                                for (int i = 0; i < ROUNDS; i++) {
                                    Go.after(ofDays(1));
                                    Ticker.every(ofDays(1));
                                }
                            },
                            scheduler.executor())
                    .get();
            Await.until("the timers are gone", () -> {
                System.gc();
                return scheduler.core.processors().stream()
                                .mapToInt(Processor::timerCount)
                                .sum()
                        == 0;
            });
        }
    }

    @Test
    void oneThatOnlyAWaiterRefersToStillFires() throws Exception {
        var due = Go.async(() -> Go.select(Go.after(ofMillis(200)).<Instant, RuntimeException>onReceive(time -> time)));
        Await.until("it fires", () -> {
            System.gc();
            return due.isDone();
        });
        assertThat(due).isCompleted();
    }
}
