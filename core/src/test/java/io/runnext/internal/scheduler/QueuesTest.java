package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.jdk.Jdk;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuesTest {
    private static final class Numbered extends Goroutine {
        Numbered(long number) {
            id = number;
        }

        @Override
        protected void run() {}

        @Override
        public Object body() {
            return this;
        }
    }

    @BeforeAll
    static void openTheJdk() {
        Jdk.require();
    }

    private static RunQueue ringOf(int count) {
        var ring = new RunQueue(RunQueue.CAPACITY);
        for (int i = 0; i < count; i++) ring.push(new Numbered(i));
        return ring;
    }

    private static List<Long> drain(Supplier<Task> queue) {
        return Stream.generate(queue).takeWhile(Objects::nonNull).map(Task::id).toList();
    }

    private static List<Long> range(int from, int to) {
        return LongStream.range(from, to).boxed().toList();
    }

    @Test
    void aRingGivesBackWhatItGotInOrderAtEveryLengthAndOffset() {
        RunQueue ring = ringOf(0);
        for (int count = 0; count <= RunQueue.CAPACITY; count++) {
            for (int i = 0; i < count; i++) ring.push(new Numbered(i));
            ring.forgetTaken();
            assertThat(ring.isFull()).isEqualTo(count == RunQueue.CAPACITY);
            assertThat(drain(ring::poll)).isEqualTo(range(0, count));
            assertThat(ring.isEmpty()).isTrue();
        }
    }

    @Test
    void runnextHoldsTheNewestAndSendsItsOccupantToTheTail() {
        RunQueue ring = ringOf(1);
        for (int i = 1; i < 4; i++) ring.pushNext(new Numbered(i));
        assertThat(drain(ring::pollNext)).containsExactly(3L);
        assertThat(drain(ring::poll)).isEqualTo(range(0, 3));
    }

    @Test
    void aThiefTakesTheOlderHalfRoundedUp() {
        for (int count = 0; count <= RunQueue.CAPACITY; count++) {
            RunQueue victim = ringOf(count);
            RunQueue thief = ringOf(0);
            assertThat(thief.stealHalf(victim)).isEqualTo(count > 0);
            assertThat(drain(thief::poll)).isEqualTo(range(0, (count + 1) / 2));
            assertThat(drain(victim::poll)).isEqualTo(range((count + 1) / 2, count));
        }
    }

    @Test
    void overflowMovesTheOlderHalfBehindWhatIsInTheGlobalQueue() {
        var global = new GlobalQueue();
        RunQueue ring = ringOf(RunQueue.CAPACITY);
        global.push(new Numbered(-1));
        global.takeOverflow(ring);
        global.push(new Numbered(128));
        assertThat(global.size()).isEqualTo(130);
        assertThat(drain(global::poll)).isEqualTo(range(-1, 129));
        assertThat(drain(ring::poll)).isEqualTo(range(128, 256));
    }

    @ParameterizedTest
    @CsvSource({"1, 4, 1", "10, 1, 10", "10, 4, 3", "1000, 2, 128"})
    void aProcessorTakesItsShareOfTheGlobalQueue(int queued, int processors, int share) {
        var global = new GlobalQueue();
        for (int i = 0; i < queued; i++) global.push(new Numbered(i));
        RunQueue ring = ringOf(0);
        global.moveShareTo(ring, processors, RunQueue.CAPACITY / 2);
        assertThat(drain(ring::poll)).isEqualTo(range(0, share));
        assertThat(drain(global::poll)).isEqualTo(range(share, queued));
    }

    @Test
    void eachTaskGoesToTheOwnerOrOneThiefAndNeverToBoth() throws Exception {
        var taken = new AtomicIntegerArray(1_000_000);
        var victim = new RunQueue(4);
        var global = new GlobalQueue();
        var done = new AtomicBoolean();
        Consumer<Task> take = task -> {
            if (task != null) taken.incrementAndGet((int) task.id());
        };
        try (var thieves = Executors.newFixedThreadPool(2)) {
            for (int i = 0; i < 2; i++) {
                thieves.execute(() -> {
                    var own = new RunQueue(4);
                    while (!done.get()) {
                        if (!own.stealHalf(victim)) take.accept(victim.pollNext());
                        while (!own.isEmpty()) take.accept(own.poll());
                    }
                });
            }
            for (int i = 0; i < taken.length(); i++) {
                if (victim.isFull()) global.takeOverflow(victim);
                victim.pushNext(new Numbered(i));
                if (i % 3 == 0) take.accept(victim.poll());
                victim.forgetTaken();
            }
            done.set(true);
        }
        take.accept(victim.pollNext());
        while (!victim.isEmpty()) take.accept(victim.poll());
        while (!global.isEmpty()) take.accept(global.poll());
        assertThat(IntStream.range(0, taken.length()).filter(i -> taken.get(i) != 1))
                .isEmpty();
    }

    @Test
    void aQueueThatAlwaysHoldsATaskNeverLooksEmpty() throws Exception {
        RunQueue queue = ringOf(0);
        var task = new Numbered(0);
        queue.pushNext(task);
        var owner = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 2_000_000; i++) {
                queue.pushNext(task);
                queue.pollNext();
                queue.pushNext(task);
                queue.poll();
            }
        });
        boolean lookedEmpty = false;
        while (!owner.isDone()) lookedEmpty |= queue.isEmpty();
        assertThat(lookedEmpty).isFalse();
    }

    @Test
    void theStealOrderVisitsEachProcessorOnceFromVaryingStarts() {
        var order = new StealOrder(1);
        for (int processors = 1; processors <= 64; processors++) {
            var starts = new HashSet<Integer>();
            for (int round = 0; round < 20 * processors; round++) {
                order.shuffle(processors);
                int[] visited =
                        IntStream.generate(order::next).limit(processors).toArray();
                starts.add(visited[0]);
                Arrays.sort(visited);
                assertThat(visited).isEqualTo(IntStream.range(0, processors).toArray());
            }
            assertThat(starts).hasSize(processors);
        }
    }
}
