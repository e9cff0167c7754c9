package io.runnext;

import static io.runnext.Go.deadline;
import static io.runnext.Go.go;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.otherwiseDo;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeout;
import static io.runnext.Go.timeoutDo;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.park;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SelectTest extends AtEachSize {
    private final Channel<Integer> left = Channel.unbuffered();
    private final Channel<Integer> right = Channel.unbuffered();

    @Test
    void choosesEvenlyAmongReadyCases() throws Exception {
        for (int width : new int[] {2, 5, 70}) {
            var cases = new ArrayList<Case<Integer, RuntimeException>>();
            for (int i = 0; i < width; i++) {
                int index = i;
                Channel<Integer> ready = Channel.buffered(10_000);
                if (i % 2 == 0) ready.close();
                cases.add(left.onReceive(_ -> -1));
                cases.add(i % 2 == 0 ? ready.onReceive(_ -> -1, () -> index) : ready.onSend(0, () -> index));
            }
            int each = 10_000 / width;
            int[] chosen = new int[width];
            for (int i = 0; i < width * each; i++) chosen[select(cases)]++;
            int tolerance = (int) (7 * Math.sqrt(each)); // standard deviations
            assertThat(IntStream.of(chosen))
                    .allSatisfy(count -> assertThat(count).isBetween(each - tolerance, each + tolerance));
        }
    }

    @Test
    void choosesEvenlyBetweenTwoSendsOnOneChannel() throws Exception {
        WaitGroup sender = start(1, _ -> {
            for (int i = 0; i < 2_000; i++) select(left.onSendDo(0, () -> {}), left.onSendDo(1, () -> {}));
        });
        int ones = 0;
        for (int i = 0; i < 2_000; i++) ones += left.receive();
        sender.await();
        assertThat(ones).isBetween(200, 1_800);
    }

    @Test
    void neverTakesTheDefaultWhileSomeCaseIsAlwaysReady() throws Exception {
        for (int i = 0; i < 5_000; i++) {
            Channel<Integer> first = Channel.buffered(1);
            Channel<Integer> second = Channel.buffered(1);
            first.send(1);
            WaitGroup racer = start(
                    1,
                    _ -> assertThat(select(
                                    second.onReceive(_ -> true, () -> true),
                                    first.onReceive(_ -> true),
                                    otherwise(() -> false)))
                            .isTrue());
            if (i % 2 == 0) second.send(1);
            else second.close();
            first.tryReceive();
            racer.await();
        }
    }

    @Test
    void neverPairsWithItself() throws Exception {
        inParallel(2, self -> {
            for (int i = 0; i < 5_000; i++) {
                select(
                        left.onSendDo(self, () -> {}),
                        left.onReceiveDo(from -> assertThat(from).isNotEqualTo(self)));
            }
        });
        assertThat(select(
                        left.onSend(1, () -> "sent"), left.onReceive(_ -> "got"), timeout(ofMillis(2), () -> "alone")))
                .isEqualTo("alone");
    }

    @Test
    void mixedOperationsAllFinishAndEachValueArrivesOnce() throws Exception {
        int each = 5_000;
        List<Channel<Integer>> channels = List.of(left, right, Channel.buffered(2), Channel.buffered(3));
        var sum = new LongAdder();
        inParallel(10, role -> {
            if (role < 8) {
                Channel<Integer> channel = channels.get(role / 2);
                for (int i = 0; i < each; i++) {
                    if (role % 2 == 0) channel.send(i);
                    else sum.add(channel.receive());
                }
                return;
            }
            int[] done = new int[4];
            for (int step = 0; step < 4 * each; step++) {
                var cases = new ArrayList<Case<?, RuntimeException>>();
                for (int i = 0; i < 4; i++) {
                    int index = i;
                    Case<?, RuntimeException> operation = role == 8
                            ? channels.get(i).onSendDo(done[i], () -> done[index]++)
                            : channels.get(i).onReceiveDo(value -> {
                                sum.add(value);
                                done[index]++;
                            });
                    cases.add(operation.when(done[i] < each));
                }
                select(cases);
            }
        });
        assertThat(sum.sum()).isEqualTo(8L * each * (each - 1) / 2);
    }

    @Test
    void aRepeatedOrLosingCaseLeavesOtherWaitersQueued() throws Exception {
        var before = park(left::receive);
        var selecting = park(
                () -> select(left.onReceive(_ -> "left"), left.onReceive(_ -> "left"), right.onReceive(_ -> "right")));
        var after = park(left::receive);
        right.send(0);
        assertThat(selecting.result()).isEqualTo("right");
        left.send(1);
        left.send(2);
        assertThat(List.of(before.result(), after.result())).containsExactly(1, 2);
        assertThat(left.trySend(3)).isFalse();
    }

    @Test
    void aClosedChannelRunsItsHandlerOrThrows() throws Exception {
        var handled = park(() -> select(left.onReceive(_ -> "value", () -> "closed"), right.onReceive(_ -> "right")));
        var sending = park(() -> select(right.onSend(1, () -> "sent").when(false), left.onReceive(_ -> "value")));
        left.close();
        assertThat(handled.result()).isEqualTo("closed");
        assertThat(sending.failure()).isInstanceOf(ChannelClosedException.class);

        var parkedSend = park(() -> select(right.onSend(1, () -> "sent"), timeout(ofHours(1), () -> "late")));
        right.close();
        assertThat(parkedSend.failure()).hasMessage("send on closed channel");
        assertThatThrownBy(() -> select(right.onSendDo(1, () -> {}), otherwiseDo(() -> {})))
                .hasMessage("send on closed channel");
    }

    @Test
    void disabledCasesAreIgnoredEvenIfReadyOrNull() throws Exception {
        left.close();
        assertThat(select(
                        left.onReceive(_ -> "value", () -> "closed").when(false),
                        right.onSend(null, () -> "sent").when(false),
                        Channel.never().onReceive(_ -> "never"),
                        timeout(Duration.ZERO, () -> "late").when(false),
                        otherwise(() -> "default")))
                .isEqualTo("default");
    }

    @Test
    void aTimeoutStartsAnewInEachSelectAndADeadlineDoesNot() throws Exception {
        Case<String, RuntimeException> patience = timeout(ofMillis(5), () -> "timeout");
        for (int i = 0; i < 3; i++) {
            long start = System.nanoTime();
            assertThat(select(left.onReceive(_ -> "value"), timeout(ofHours(1), () -> "hour"), patience))
                    .isEqualTo("timeout");
            assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(5));
        }
        Case<String, RuntimeException> due = deadline(Go.clock().instant().plusMillis(5), () -> "deadline");
        assertThat(select(due)).isEqualTo("deadline");
        sleep(ofMillis(1));
        assertThat(select(otherwise(() -> "default"), due)).isEqualTo("deadline");
    }

    @Test
    void aShortTimeoutFiresAfterALongOneWasAbandonedAndTheReverse() throws Exception {
        go(() -> left.send(1));
        assertThat(select(left.onReceive(_ -> "value"), timeout(ofHours(1), () -> "late")))
                .isEqualTo("value");
        assertThat(select(left.onReceive(_ -> "value"), timeout(ofMillis(1), () -> "late")))
                .isEqualTo("late");

        go(() -> right.send(1));
        if (select(right.onReceive(_ -> false), timeout(ofMillis(10), () -> true))) right.receive();
        long start = System.nanoTime();
        select(timeoutDo(ofMillis(30), () -> {}));
        assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(30));
    }

    @Test
    void handlersRunOnTheCallerAndMayBlockAndThrow() throws Exception {
        Thread caller = Thread.currentThread();
        go(() -> {
            left.send(1);
            left.send(2);
        });
        assertThatThrownBy(() -> select(left.onReceiveDo(first -> {
                    assertThat(Thread.currentThread()).isSameAs(caller);
                    throw new IOException(first + " then " + left.receive());
                })))
                .isInstanceOf(IOException.class)
                .hasMessage("1 then 2");
    }

    @Test
    void anInterruptedSelectWithdrawsEveryCase() throws Exception {
        var selecting = park(() ->
                select(left.onReceive(_ -> "got"), right.onSend(1, () -> "sent"), deadline(Instant.MAX, () -> "late")));
        selecting.thread().interrupt();
        assertThat(selecting.failure()).isInstanceOf(InterruptedException.class);
        assertThat(left.trySend(1)).isFalse();
        assertThat(right.tryReceive()).isNull();
    }
}
