package io.runnext;

import static io.runnext.Goroutines.park;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

class WaitGroupTest extends AtEachSize {
    private final WaitGroup group = new WaitGroup();

    @Test
    void releasesEveryWaiterAtZeroAndNotBeforeInEachRound() throws Exception {
        for (int round = 0; round < 2_000; round++) {
            var finished = new AtomicInteger();
            group.add(4);
            WaitGroup waiters = start(3, _ -> {
                group.await();
                assertThat(finished).hasValue(4);
            });
            start(4, _ -> {
                finished.incrementAndGet();
                group.done();
            });
            waiters.await();
        }
    }

    @Test
    void waitsForMembersThatMembersStart() throws Exception {
        var leaves = new LongAdder();
        group.go(() -> branch(14, leaves));
        group.await();
        assertThat(leaves.sum()).isEqualTo(1 << 14);
    }

    private void branch(int depth, LongAdder leaves) {
        if (depth == 0) leaves.increment();
        for (int i = 0; depth > 0 && i < 2; i++) group.go(() -> branch(depth - 1, leaves));
    }

    @Test
    void throwsItsMembersFailuresAndThenStartsAfresh() throws Exception {
        var first = new IOException("first");
        var second = new IllegalStateException("second");
        group.go(() -> {
            throw first;
        });
        assertThatThrownBy(group::await).isInstanceOf(CompletionException.class).hasCause(first);

        start(
                        2,
                        _ -> group.go(() -> {
                            throw second;
                        }))
                .await();
        assertThatThrownBy(group::await).isSameAs(second);

        group.go(() -> {});
        group.await();
    }

    @Test
    void aWaitCanTimeOutOrBeInterrupted() throws Exception {
        group.add(1);
        assertThat(group.await(ofMillis(2))).isFalse();
        var interrupted = park(() -> group.await(ofHours(1)));
        var patient = park(() -> group.await(ofHours(1)));
        interrupted.thread().interrupt();
        assertThat(interrupted.failure()).isInstanceOf(InterruptedException.class);
        group.done();
        assertThat(patient.result()).isTrue();
    }

    @Test
    void aNegativeCountIsRefusedAndChangesNothing() throws Exception {
        group.add(1);
        assertThatIllegalStateException().isThrownBy(() -> group.add(-2)).withMessage("negative WaitGroup counter");
        assertThat(group.await(Duration.ZERO)).isFalse();
        group.done();
        assertThatIllegalStateException().isThrownBy(group::done).withMessage("negative WaitGroup counter");
        assertThat(group.await(Duration.ZERO)).isTrue();
    }
}
