package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.select;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.park;
import static io.runnext.Goroutines.parkSending;
import static io.runnext.Goroutines.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.Goroutines.Parked;
import io.runnext.SendChannel.Offer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChannelTest extends AtEachSize {
    @Test
    void blocksAndKeepsOrderAtEveryCapacity() throws Exception {
        for (int capacity = 0; capacity < 200; capacity++) {
            Channel<Integer> channel = Channel.buffered(capacity);
            assertThat(channel.tryReceive()).isNull();
            var receiver = park(channel::receive);
            channel.send(-1);
            assertThat(receiver.result()).isEqualTo(-1);

            for (int i = 0; i < capacity; i++) channel.send(i);
            assertThat(channel.size()).isEqualTo(capacity).isEqualTo(channel.capacity());
            assertThat(channel.trySend(-2)).isFalse();
            var sender = parkSending(channel, capacity);
            for (int i = 0; i <= capacity; i++) assertThat(channel.receive()).isEqualTo(i);
            sender.result();
            assertThat(channel.size()).isZero();
        }
    }

    @Test
    void closeLetsReceiversDrainAndFailsWaitingSenders() throws Exception {
        for (int capacity : new int[] {0, 1, 5}) {
            Channel<Integer> channel = Channel.buffered(capacity);
            for (int i = 0; i < capacity; i++) channel.send(i);
            var sender = parkSending(channel, -1);
            channel.close();

            assertThat(sender.failure())
                    .isInstanceOf(ChannelClosedException.class)
                    .hasMessage("send on closed channel");
            for (int i = 0; i < capacity; i++) assertThat(channel.receive()).isEqualTo(i);
            assertThat(channel.receiveOrNull()).isNull();
            assertThat(channel.offer(1)).isEqualTo(Offer.CLOSED);
        }
    }

    @Test
    void waitersAreServedOldestFirst() throws Exception {
        for (int capacity : new int[] {0, 1, 64}) {
            Channel<Integer> channel = Channel.buffered(capacity);
            var receivers = new ArrayList<Parked<Integer>>();
            for (int i = 0; i < 20; i++) receivers.add(park(channel::receive));
            for (int i = 0; i < 20; i++) channel.send(i);
            for (int i = 0; i < 20; i++) assertThat(receivers.get(i).result()).isEqualTo(i);

            for (int i = 0; i < capacity; i++) channel.send(i);
            for (int i = 0; i < 20; i++) parkSending(channel, capacity + i);
            for (int i = 0; i < capacity + 20; i++)
                assertThat(channel.receive()).isEqualTo(i);
        }
    }

    @Test
    void everyParkedReceiverMakesRoomForOneSendThatDoesNotWait() throws Exception {
        Channel<Integer> channel = Channel.buffered(1);
        for (int i = 0; i < 10; i++) park(channel::receive);
        for (int i = 0; i < 11; i++) {
            boolean sent =
                    i % 2 == 0 ? channel.trySend(i) : select(channel.onSend(i, () -> true), otherwise(() -> false));
            assertThat(sent).as("send %d", i).isTrue();
        }
        assertThat(channel.offer(11)).isEqualTo(Offer.FULL);
    }

    @Test
    void closeRightAfterABurstGivesEachValueToAParkedReceiver() throws Exception {
        Channel<Integer> channel = Channel.buffered(8);
        var receivers = new ArrayList<Parked<Integer>>();
        for (int i = 0; i < 8; i++) receivers.add(park(channel::receiveOrNull));
        for (int i = 0; i < 5; i++) channel.send(i);
        channel.close();
        for (int i = 0; i < 8; i++) assertThat(receivers.get(i).result()).isEqualTo(i < 5 ? i : null);
    }

    @Test
    void aLargeBufferKeepsOrderAsItGrows() throws Exception {
        Channel<Integer> channel = Channel.buffered(Integer.MAX_VALUE);
        int received = 0;
        for (int i = 0; i < 30_000; i++) {
            assertThat(channel.trySend(i)).isTrue();
            if (i % 3 == 0) assertThat(channel.receive()).isEqualTo(received++);
        }
        assertThat(channel.size()).isEqualTo(20_000);
        var rest = new ArrayList<Integer>();
        assertThat(channel.drainTo(rest, 5)).isEqualTo(5);
        channel.drainTo(rest);
        assertThat(rest).isEqualTo(IntStream.range(received, 30_000).boxed().toList());
    }

    @Test
    void manyConsumersLoseNothingAndSeeEachProducersOrder() throws Exception {
        int each = 10_000;
        for (int capacity : new int[] {0, 1, 3, 69}) {
            Channel<Integer> channel = Channel.buffered(capacity);
            var seen = new AtomicIntegerArray(4 * each);
            WaitGroup consumers = start(23, _ -> {
                int[] last = {-1, -1, -1, -1};
                for (int value : channel) {
                    if (value <= last[value / each]) throw new AssertionError("out of order: " + value);
                    last[value / each] = value;
                    seen.incrementAndGet(value);
                }
            });
            inParallel(4, producer -> {
                for (int i = 0; i < each; i++) channel.send(producer * each + i);
            });
            channel.close();
            consumers.await();
            assertThat(IntStream.range(0, seen.length()).filter(i -> seen.get(i) != 1))
                    .isEmpty();
        }
    }

    @Test
    void aReceiveThatRacesWithCloseIsNeverNotReady() throws Exception {
        for (int i = 0; i < 3_000; i++) {
            Channel<Integer> channel = Channel.buffered(1);
            channel.send(1);
            WaitGroup racer = start(
                    1,
                    _ -> assertThat(select(channel.onReceive(_ -> true, () -> true), otherwise(() -> false)))
                            .isTrue());
            channel.close();
            channel.receiveOrNull();
            racer.await();
        }
    }

    @Test
    void aLongChainUnwinds() throws Exception {
        Channel<Integer> first = Channel.unbuffered();
        Channel<Integer> last = first;
        for (int i = 0; i < 10_000; i++) {
            ReceiveChannel<Integer> in = last.receiveOnly();
            last = Channel.unbuffered();
            SendChannel<Integer> out = last.sendOnly();
            go(() -> out.send(in.receive() + 1));
        }
        first.send(0);
        assertThat(last.receive()).isEqualTo(10_000);
    }

    @Test
    void aSieveFindsThePrimes() throws Exception {
        Channel<Integer> numbers = Channel.unbuffered();
        go(() -> {
            for (int i = 2; i < 2_000; i++) numbers.send(i);
            numbers.close();
        });
        var primes = new ArrayList<Integer>();
        Channel<Integer> source = numbers;
        for (Integer prime; (prime = source.receiveOrNull()) != null; ) {
            primes.add(prime);
            source = withoutMultiples(source, prime);
        }
        assertThat(primes).hasSize(303).startsWith(2, 3, 5, 7, 11).endsWith(1997, 1999);
    }

    private static Channel<Integer> withoutMultiples(Channel<Integer> in, int prime) {
        Channel<Integer> out = Channel.unbuffered();
        go(() -> {
            for (int number : in) {
                if (number % prime != 0) out.send(number);
            }
            out.close();
        });
        return out;
    }

    @Test
    void carriesValuesBetweenEveryKindOfThread() throws Exception {
        Channel<Integer> there = Channel.unbuffered();
        Channel<Integer> back = Channel.buffered(1);
        var done = new WaitGroup();
        done.add(1);
        // A platform thread's virtual children run on the JDK's own scheduler.
        Thread.ofPlatform().start(() -> {
            Thread.ofVirtual().start(() -> there.forEach(back::trySend));
            done.done();
        });
        done.await();
        Channel<Integer> home = Channel.buffered(1);
        Thread platform = Thread.ofPlatform().start(() -> back.forEach(home::trySend));
        for (int i = 0; i < 300; i++) {
            there.send(i);
            assertThat(home.receive()).isEqualTo(i);
        }
        there.close();
        back.close();
        platform.join();
    }

    @Test
    void anInterruptedOperationDoesNotHappen() throws Exception {
        Channel<Integer> channel = Channel.buffered(1);
        var receiver = park(channel::receive);
        receiver.thread().interrupt();
        assertThat(receiver.failure()).isInstanceOf(InterruptedException.class);
        channel.send(1);

        var sender = parkSending(channel, 2);
        sender.thread().interrupt();
        assertThat(sender.failure()).isInstanceOf(InterruptedException.class);

        Thread.currentThread().interrupt();
        assertThatThrownBy(channel::receive).isInstanceOf(InterruptedException.class);
        assertThat(channel.receive()).isEqualTo(1);
        assertThat(channel.tryReceive()).isNull();
    }

    @Test
    void aLoopNeverMistakesAFailureForTheEnd() throws Exception {
        Channel<Integer> channel = Channel.buffered(1);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> channel.forEach(_ -> {})).isInstanceOf(UncheckedInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();

        var cause = new IOException("the source failed");
        channel.send(1);
        channel.close(cause);
        var seen = new ArrayList<Integer>();
        assertThatThrownBy(() -> channel.forEach(seen::add))
                .isInstanceOf(ChannelClosedException.class)
                .hasCause(cause);
        assertThat(seen).containsExactly(1);
    }
}
