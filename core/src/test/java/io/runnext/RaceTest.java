package io.runnext;

import static io.runnext.Go.select;
import static io.runnext.Go.timeout;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Wake-ups, time-outs and interrupts that collide a million times lose nothing. */
class RaceTest extends AtEachSize {
    /** A third of a million at each of the three sizes. */
    private static final int ROUNDS = 334_000;

    @Test
    void timedParksUntimedParksAndUnparksLoseNoWakeUp() throws Exception {
        int players = 4;
        var turn = new AtomicIntegerArray(players / 2);
        var threads = new Thread[players];
        for (int i = 0; i < players; i++) {
            int self = i;
            threads[i] = Thread.ofVirtual().unstarted(() -> {
                for (int step = self % 2; step < ROUNDS / 2; step += 2) {
                    if (turn.get(self / 2) != step)
                        LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(2_000));
                    while (turn.get(self / 2) != step) LockSupport.park();
                    turn.set(self / 2, step + 1);
                    LockSupport.unpark(threads[self ^ 1]);
                }
            });
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        assertThat(turn).containsExactly(ROUNDS / 2, ROUNDS / 2);
    }

    @Test
    void aSendThatReturnedIsReceivedOnceAndOneThatThrewNever() throws Exception {
        int each = ROUNDS / 12;
        var cancelled = new LongAdder();
        for (int capacity : new int[] {0, 1, 7}) {
            Channel<Integer> channel = Channel.buffered(capacity);
            var balance = new AtomicIntegerArray(4 * each);
            var targets = new CopyOnWriteArrayList<Thread>();
            Runnable interruptAny = () -> {
                var random = ThreadLocalRandom.current();
                if (random.nextInt(8) == 0)
                    targets.get(random.nextInt(targets.size())).interrupt();
            };
            WaitGroup receivers = start(4, index -> {
                targets.add(Thread.currentThread());
                for (boolean open = true; open; interruptAny.run()) {
                    try {
                        Integer value = index % 2 == 0
                                ? channel.receiveOrNull()
                                : select(
                                        channel.<Integer, RuntimeException>onReceive(got -> got, () -> null),
                                        timeout(ofNanos(20_000), () -> -1));
                        open = value != null;
                        if (open && value >= 0) balance.decrementAndGet(value);
                    } catch (InterruptedException _) {
                        cancelled.increment();
                    }
                }
            });
            var sent = new CountDownLatch(4);
            var release = new Semaphore(0);
            WaitGroup senders = start(4, index -> {
                targets.add(Thread.currentThread());
                for (int value = index * each; value < (index + 1) * each; value++, interruptAny.run()) {
                    try {
                        if (trySending(channel, value)) balance.incrementAndGet(value);
                    } catch (InterruptedException _) {
                        cancelled.increment();
                    }
                }
                sent.countDown();
                release.acquireUninterruptibly(); // its thread must not serve another while it is a target
            });
            sent.await();
            channel.close();
            receivers.await();
            release.release(4);
            senders.await();
            assertThat(IntStream.range(0, balance.length()).filter(i -> balance.get(i) != 0))
                    .isEmpty();
        }
        assertThat(cancelled.sum()).isGreaterThan(1_000);
    }

    private static boolean trySending(Channel<Integer> channel, int value) throws InterruptedException {
        if (value % 2 == 0) return select(channel.onSend(value, () -> true), timeout(ofNanos(20_000), () -> false));
        channel.send(value);
        return true;
    }
}
