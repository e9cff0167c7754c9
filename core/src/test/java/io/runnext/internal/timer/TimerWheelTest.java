package io.runnext.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The wheel against a model that is a plain list. */
class TimerWheelTest {
    /** Timers closer together than this may fire in either order. */
    private static final long TICK_NANOS = 1 << 14;
    /** How much later than its first timer a sleeping machine may be told to wake. */
    private static final long GRID_NANOS = 1 << 19;

    private static final class Silent extends Timer {
        @Override
        public void fire() {}
    }

    private final List<Timer> model = new ArrayList<>();
    private TimerWheel wheel = new TimerWheel();
    private long now;

    static LongStream seeds() {
        return LongStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void firesExactlyWhatIsDueInOrderWhateverIsAddedCancelledOrMoved(long seed) {
        var random = new SplittableRandom(seed);
        int magnitude = 18 + (int) seed * 3 / 2;
        for (int step = 0; step < 10_000; step++) {
            long span = random.nextLong(1L << random.nextInt(1, magnitude));
            switch (random.nextInt(20)) {
                case 0 -> move();
                case 1 -> add(random.nextBoolean() ? Timer.NEVER : Timer.deadlineAfter(now, random.nextLong()));
                case 2, 3, 4, 5, 6 -> cancel(random);
                case 7, 8, 9, 10 -> advance(span / 4);
                default -> add(now + span);
            }
            long first = model.stream().mapToLong(Timer::deadline).min().orElse(Timer.NEVER);
            assertThat(wheel.size()).isEqualTo(model.size());
            assertThat(wheel.earliest()).isLessThanOrEqualTo(first);
            assertThat(wheel.wakeTime()).isLessThanOrEqualTo(Timer.deadlineAfter(first, GRID_NANOS));
        }
    }

    private void add(long deadline) {
        var timer = new Silent();
        assertThat(wheel.add(timer, now, deadline)).isTrue();
        model.add(timer);
    }

    private void cancel(SplittableRandom random) {
        if (model.isEmpty()) return;
        Timer timer = model.remove(random.nextInt(model.size()));
        assertThat(timer.cancel()).isTrue();
        assertThat(timer.cancel()).isFalse();
    }

    private void move() {
        var heir = new TimerWheel();
        wheel.close();
        assertThat(wheel.add(new Silent(), now, now)).isFalse();
        wheel.moveTo(heir);
        wheel = heir;
    }

    private void advance(long nanos) {
        now += nanos;
        long latest = 0;
        for (Timer timer = wheel.pollDue(now); timer != null; timer = wheel.pollDue(now)) {
            assertThat(model.remove(timer)).isTrue();
            assertThat(timer.deadline()).isBetween(latest - TICK_NANOS, now);
            assertThat(timer.cancel()).isFalse();
            latest = Math.max(latest, timer.deadline());
        }
        assertThat(model.stream().filter(timer -> timer.deadline() <= now).count())
                .isZero();
        assertThat(wheel.earliest())
                .as("a machine that waits for this does not spin")
                .isGreaterThan(now);
    }

    @Test
    void aTimerFiresOrIsCancelledButNeverBoth() throws Exception {
        var timers = Stream.generate(Silent::new).limit(200_000).toList();
        for (Timer timer : timers) wheel.add(timer, 0, now++ * 1_000);
        var cancelled = CompletableFuture.supplyAsync(
                () -> timers.stream().filter(Timer::cancel).count());
        long fired = 0;
        while (wheel.pollDue(now * 1_000) != null) fired++;
        assertThat(fired + cancelled.get()).isEqualTo(timers.size());
    }
}
