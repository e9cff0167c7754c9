package io.runnext;

import static io.runnext.Go.after;
import static io.runnext.Go.afterFunc;
import static io.runnext.Go.go;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeout;
import static io.runnext.Simulated.START;
import static io.runnext.Simulated.elapsed;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Simulated.class)
class AlarmTest {
    private static final Duration SECOND = ofSeconds(1);

    @Test
    void deliversItsDueTimeOnceEvenToALateReader() throws Exception {
        Alarm prompt = after(SECOND);
        Alarm unread = after(ofSeconds(2));
        assertThat(prompt.receive()).isEqualTo(START.plusSeconds(1));
        assertThat(elapsed()).isEqualTo(SECOND);
        sleep(ofSeconds(10));
        assertThat(List.of(unread.size(), unread.capacity())).containsOnly(0);
        assertThat(unread.receive()).isEqualTo(START.plusSeconds(2));
        assertSilent(unread);
    }

    @Test
    void stopTellsWhetherTheValueWasStillToBeReceived() throws Exception {
        Alarm early = after(ofSeconds(5));
        Alarm expired = after(SECOND);
        Alarm received = after(ofSeconds(2));
        received.receive();
        assertThat(List.of(early.stop(), expired.stop(), received.stop(), early.stop()))
                .containsExactly(true, true, false, false);
        assertSilent(early);
        assertSilent(expired);
        assertThat(early.isClosed()).isFalse();
    }

    @Test
    void resetDropsAStaleValueAndMovesEitherWay() throws Exception {
        Alarm alarm = after(SECOND);
        sleep(ofSeconds(2));
        assertThat(alarm.reset(ofDays(1))).isTrue();
        assertThat(alarm.reset(SECOND)).isTrue();
        assertThat(alarm.receive()).isEqualTo(START.plusSeconds(3));
        assertThat(alarm.reset(SECOND)).isFalse();
        assertThat(alarm.receive()).isEqualTo(START.plusSeconds(4));
    }

    @Test
    void delaysOfZeroOrLessAreDueAtOnceAndHugeOnesNever() throws Exception {
        assertThat(after(ZERO).tryReceive()).isEqualTo(START);
        assertThat(after(ofDays(-1)).tryReceive()).isEqualTo(START);
        Alarm distant = after(ChronoUnit.FOREVER.getDuration());
        assertSilent(distant);
        assertThat(distant.stop()).isTrue();
    }

    @Test
    void callbacksStartInDeadlineOrderUnlessStopped() throws Exception {
        List<Integer> order = new ArrayList<>();
        for (int millis : List.of(5, 3, 9, 1, 7)) afterFunc(ofMillis(millis), () -> order.add(millis));
        assertThat(afterFunc(ofMillis(4), () -> order.add(4)).stop()).isTrue();
        Alarm started = afterFunc(ZERO, () -> order.add(0));
        sleep(SECOND);
        assertThat(started.stop()).isFalse();
        assertThat(order).containsExactly(0, 1, 3, 5, 7, 9);
    }

    @Test
    void aCallbackMayBlockAndSetItsOwnAlarmAgain() throws Exception {
        Channel<Duration> runs = Channel.unbuffered();
        var alarm = new AtomicReference<Alarm>();
        alarm.set(afterFunc(SECOND, () -> {
            runs.send(elapsed());
            if (elapsed().toSeconds() < 3) alarm.get().reset(SECOND);
            else runs.close();
        }));
        assertThat(runs.stream().toList()).containsExactly(SECOND, ofSeconds(2), ofSeconds(3));
    }

    @Test
    void aSlowReaderLosesTicksAndKeepsThePhase() throws Exception {
        try (Ticker ticker = Ticker.every(SECOND)) {
            assertThat(ticker.receive()).isEqualTo(START.plusSeconds(1));
            sleep(ofMillis(4500));
            assertThat(ticker.stream().limit(3).toList())
                    .containsExactly(START.plusSeconds(2), START.plusSeconds(6), START.plusSeconds(7));
        }
    }

    @Test
    void noStaleTickFollowsAStopOrReset() throws Exception {
        Ticker ticker = Ticker.every(SECOND);
        sleep(ofSeconds(2));
        ticker.reset(ofSeconds(10));
        assertThat(ticker.receive()).isEqualTo(START.plusSeconds(12));
        sleep(ofSeconds(15));
        ticker.stop();
        assertSilent(ticker);
    }

    @Test
    void eachTickGoesToOneOfSeveralReaders() throws Exception {
        Channel<Instant> ticks = Channel.buffered(3);
        try (Ticker ticker = Ticker.every(SECOND)) {
            for (int i = 0; i < 3; i++) go(() -> ticks.send(ticker.receive()));
            assertThat(ticks.stream().limit(3).toList()).doesNotHaveDuplicates();
        }
    }

    /** If it kept firing, a simulated day would take 86 trillion steps. */
    @Test
    void anUnreadTickerCostsNothing() throws Exception {
        try (Ticker ticker = Ticker.every(ofNanos(1))) {
            sleep(ofDays(1));
            assertThat(ticker.receive()).isEqualTo(START.plusNanos(1));
        }
    }

    @Test
    void aTickersPeriodMustBePositive() {
        assertThatThrownBy(() -> Ticker.every(ZERO)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> Ticker.every(SECOND).reset(ofSeconds(-1))).hasMessageContaining("must be positive");
    }

    private static void assertSilent(ReceiveChannel<Instant> channel) throws InterruptedException {
        String heard = select(channel.onReceive(Instant::toString), timeout(ofDays(2), () -> "nothing"));
        assertThat(heard).isEqualTo("nothing");
    }
}
