package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import io.runnext.testkit.Mode;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How loops and long computations share the processors. */
class PreemptionTest {
    /** Spaces the counters of different loops a cache line apart. */
    private static final int STRIDE = 16;

    private static final long SLICE_NANOS = 10_000_000;

    private static List<String> processors(int count) {
        return List.of("-Drunnext.maxprocs=" + count);
    }

    private static int peakThreads() {
        return ManagementFactory.getThreadMXBean().getPeakThreadCount();
    }

    /**
     * Starts endless loops that add up how long they hold a machine, which the compiler does not change. A stall of the
     * machine is no share that the scheduler gave, so it counts as one slice at most.
     */
    private static AtomicLongArray startLoops(int count) {
        var times = new AtomicLongArray(count * STRIDE);
        var lastLoopOn = new AtomicIntegerArray(10_000 * STRIDE);
        start(count, index -> {
            int lastPlace = 0;
            for (long total = 0, last = System.nanoTime(); ; ) {
                long now = System.nanoTime();
                int place = Machine.current().id() * STRIDE;
                boolean stayed = lastLoopOn.getAndSet(place, index) == index && place == lastPlace;
                if (stayed) total += Math.min(now - last, SLICE_NANOS);
                lastPlace = place;
                last = now;
                times.setOpaque(index * STRIDE, total);
            }
        });
        return times;
    }

    private static long[] read(AtomicLongArray times) {
        return IntStream.range(0, times.length() / STRIDE)
                .mapToLong(index -> times.get(index * STRIDE))
                .toArray();
    }

    /** The most time that one loop gets in the period, over the least. */
    private static double unfairness(AtomicLongArray times, Duration period) throws InterruptedException {
        long[] before = read(times);
        Thread.sleep(period);
        long[] after = read(times);
        LongSummaryStatistics shares = IntStream.range(0, after.length)
                .mapToLong(i -> after[i] - before[i])
                .summaryStatistics();
        System.out.printf(
                "shares in ms: least %d, mean %.0f, most %d%n",
                shares.getMin() / 1_000_000, shares.getAverage() / 1e6, shares.getMax() / 1_000_000);
        return (double) shares.getMax() / shares.getMin();
    }

    private static AtomicLongArray startLoopsAndWarmUp(int count) throws InterruptedException {
        AtomicLongArray times = startLoops(count);
        Await.until(
                "every loop has run for a slice",
                () -> LongStream.of(read(times)).allMatch(nanos -> nanos > SLICE_NANOS));
        return times;
    }

    @Test
    void twoSpinnersPerProcessorGetEvenShares() throws Exception {
        Jvm.check(Mode.AGENT, processors(2), PreemptionTest.class, "shareEvenly", 4, 2);
    }

    @Test
    void manyLoopsGetEvenShares() throws Exception {
        Jvm.check(Mode.AGENT, processors(2), PreemptionTest.class, "shareEvenly", 16, 3);
    }

    @Test
    @Tag("long")
    void aThousandLoopsGetEvenShares() throws Exception {
        Jvm.check(Mode.AGENT, processors(2), PreemptionTest.class, "shareEvenly", 1_000, 40);
    }

    @Test
    void takingALoopsStackTraceEarnsItNoLastingShare() throws Exception {
        Jvm.check(Mode.AGENT, processors(1), PreemptionTest.class, "shareEvenlyAfterStackTraces");
    }

    static void shareEvenlyAfterStackTraces() throws Exception {
        AtomicLongArray times = startLoopsAndWarmUp(4);
        SchedulerCore core = Scheduler.getDefault().core;
        Thread watched = core.fibers.snapshot().stream()
                .filter(fiber -> fiber.id() != 0)
                .findFirst()
                .orElseThrow()
                .thread();
        for (int i = 0; i < 20; i++) {
            assertThat(watched.getStackTrace()).isNotEmpty();
            Thread.sleep(5);
        }
        Await.until("each loop is queued once at most", () -> core.sharedQueueLength() <= 4);
        assertThat(unfairness(times, ofSeconds(1))).isLessThan(2);
    }

    static void shareEvenly(int count, int seconds) throws Exception {
        double ratio = unfairness(startLoopsAndWarmUp(count), ofSeconds(seconds));
        System.out.printf("%d loops for %d s: the largest share is %.2f times the smallest%n", count, seconds, ratio);
        assertThat(ratio).isLessThan(2);
        assertFewMachines();
    }

    @Test
    void aThousandLoopsTakeTurnsOnAFewThreads() throws Exception {
        Jvm.check(Mode.AGENT, processors(2), PreemptionTest.class, "takeTurns");
    }

    static void takeTurns() throws Exception {
        AtomicLongArray times = startLoops(1_000);
        for (int turn = 0; turn < 2; turn++) {
            long[] before = read(times);
            for (int i = 0; i < before.length; i++) {
                int loop = i;
                Await.until("each loop has a turn", () -> times.get(loop * STRIDE) > before[loop]);
            }
        }
        assertFewMachines();
    }

    private static void assertFewMachines() {
        int machines = Scheduler.getDefault().core.machines.count();
        System.out.printf("%d Ms; the JVM had at most %d threads%n", machines, peakThreads());
        assertThat(machines).isLessThan(20);
    }

    @Test
    void loopsOnOneProcessorUseOneCore() throws Exception {
        Jvm.check(Mode.AGENT, processors(1), PreemptionTest.class, "useOneCore");
    }

    static void useOneCore() throws Exception {
        startLoopsAndWarmUp(30);
        double cores = Jvm.coresUsed(ofSeconds(1), Jvm::processCpuNanos);
        System.out.printf("30 loops on 1 P: %.2f cores%n", cores);
        assertThat(cores).isLessThan(1.3);
    }

    @Test
    void aLoopWhoseProcessorIsRemovedIsPreempted() throws Exception {
        Jvm.check(Mode.AGENT, processors(2), PreemptionTest.class, "shrinkUnderALoop");
    }

    /** Processor 0 stays and is kept busy by a loop that calls runnext, so the plain loop is on the removed one. */
    static void shrinkUnderALoop() throws Exception {
        var first = new CountDownLatch(1);
        Channel<Integer> empty = Channel.unbuffered();
        go(() -> {
            while (true) {
                first.countDown();
                empty.tryReceive();
            }
        });
        first.await();
        startLoopsAndWarmUp(1);
        Go.setMaxProcs(1);
        SchedulerCore core = Scheduler.getDefault().core;
        Await.until("the two loops take turns", () -> core.machines.totals().preemptions > 10);
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void aHogThatHoldsALockProgressesUnderASaturatingStream(Mode mode) throws Exception {
        Jvm.check(mode, processors(1), PreemptionTest.class, "holdALockUnderAStream");
    }

    static void holdALockUnderAStream() throws Exception {
        var lock = new Object();
        var progress = new AtomicLong();
        var stop = new AtomicBoolean();
        Channel<Integer> empty = Channel.unbuffered();
        var streamed = new AtomicLong();
        for (int i = 0; i < 100; i++) go(() -> stream(streamed));
        go(() -> {
            synchronized (lock) {
                while (!stop.get()) {
                    empty.tryReceive(); // without the agent, too, it is preempted and not left to the OS
                    progress.incrementAndGet();
                }
            }
        });
        SchedulerCore core = Scheduler.getDefault().core;
        Await.until("it counts as a hog", () -> core.machines.totals().preemptions > 10);
        long start = System.nanoTime();
        for (int turn = 0; turn < 30; turn++) {
            for (AtomicLong counter : List.of(progress, streamed)) {
                long before = counter.get();
                Await.until("the hog and the stream both progress", () -> counter.get() > before);
            }
        }
        System.out.printf(
                "a hog under a saturating stream: a turn every %d ms%n", (System.nanoTime() - start) / 30_000_000);
        stop.set(true);
        Go.run(() -> {
            synchronized (lock) {
                progress.set(0);
            }
        });
    }

    private static void stream(AtomicLong streamed) {
        streamed.incrementAndGet();
        go(() -> {
            gosched();
            stream(streamed);
        });
    }

    @ParameterizedTest(name = "{0}, woken from a latch: {1}")
    @CsvSource({"LIBRARY, 0", "LIBRARY, 1", "AGENT, 0", "AGENT, 1"})
    void aBatchOfComputationsDoesNotBecomeAThreadEach(Mode mode, int latched) throws Exception {
        Jvm.check(mode, processors(2), PreemptionTest.class, "compute", 100, latched);
    }

    @ParameterizedTest(name = "{0}, woken from a latch: {1}")
    @CsvSource({"LIBRARY, 0", "LIBRARY, 1", "AGENT, 0", "AGENT, 1"})
    @Tag("long")
    @Timeout(600)
    void twoThousandComputationsDoNotBecomeAThreadEach(Mode mode, int latched) throws Exception {
        Jvm.check(mode, processors(2), PreemptionTest.class, "compute", 2_000, latched);
    }

    static void compute(int count, int latched) throws Exception {
        long rounds = roundsIn(ofMillis(50));
        var arrived = new CountDownLatch(latched * count);
        var latch = new CountDownLatch(latched);
        Set<Long> results = ConcurrentHashMap.newKeySet();
        long start = System.nanoTime();
        WaitGroup tasks = start(count, index -> {
            arrived.countDown();
            latch.await();
            results.add(mix(index + 1, rounds));
        });
        arrived.await();
        latch.countDown();
        tasks.await();
        System.out.printf(
                "%d tasks of 50 ms, latched %d: %d ms on at most %d threads%n",
                count, latched, (System.nanoTime() - start) / 1_000_000, peakThreads());
        assertThat(results).hasSize(count);
        assertThat(peakThreads()).isLessThan(64);
    }

    /** By the thread's own processor time, which other programs do not stretch. */
    private static long roundsIn(Duration duration) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long sample = 5_000_000;
        long fastest = Long.MAX_VALUE;
        for (int i = 0; i < 10; i++) {
            long before = threads.getCurrentThreadCpuTime();
            assertThat(mix(1, sample)).isNotZero();
            fastest = Math.min(fastest, threads.getCurrentThreadCpuTime() - before);
        }
        return sample * duration.toNanos() / fastest;
    }

    /** A permutation of the numbers, so different seeds give different results. */
    private static long mix(long seed, long rounds) {
        long state = seed;
        for (long i = 0; i < rounds; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        return state;
    }
}
