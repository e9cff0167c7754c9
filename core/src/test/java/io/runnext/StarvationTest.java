package io.runnext;

import static java.time.Duration.ofNanos;

import io.runnext.testkit.Mode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A sleeper keeps ticking beside whatever holds the processors. */
class StarvationTest {
    private static final int TICKS = 20;

    static Stream<Arguments> settings() {
        return Stream.of(Mode.LIBRARY, Mode.AGENT)
                .flatMap(mode -> Stream.of("G1", "Serial")
                        .flatMap(collector ->
                                Stream.of(1, 2).map(processors -> Arguments.of(mode, collector, processors))));
    }

    @ParameterizedTest(name = "{0}, {1}, {2} Ps")
    @MethodSource("settings")
    void besideThreeOfEachKindOfHogPerProcessor(Mode mode, String collector, int processors) throws Exception {
        Jvm.check(
                mode,
                List.of(Hog.OPTION, "-XX:+Use" + collector + "GC"),
                StarvationTest.class,
                "everyKind",
                processors);
    }

    static void everyKind(int processors) throws Exception {
        var report = new StringBuilder("longest tick in ms at " + processors + " Ps:");
        for (Hog hog : Hog.values())
            report.append(" %s %d"
                    .formatted(hog, longestTick(processors, hog, 3 * processors).toMillis()));
        System.out.println(report);
    }

    @Test
    void besideAHundredEndlessLoopsWithoutTheAgent() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of(Hog.OPTION), StarvationTest.class, "aHundredLoops", 2);
    }

    @Test
    @Tag("long")
    void besideAHundredEndlessLoopsOnOneProcessorWithoutTheAgent() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of(Hog.OPTION), StarvationTest.class, "aHundredLoops", 1);
    }

    static void aHundredLoops(int processors) throws Exception {
        Duration longest = longestTick(processors, Hog.EMPTY_LOOP, 100);
        System.out.printf("longest tick beside 100 loops at %d Ps: %d ms%n", processors, longest.toMillis());
        Runtime.getRuntime().halt(0); // an orderly exit would share the cores with the loops
    }

    @Test
    void besideHogsAndShortRunsWithMoreProcessorsThanCores() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of("-XX:ActiveProcessorCount=1"), StarvationTest.class, "moreProcessorsThanCores");
    }

    /** Each spinner waits for a goroutine that is queued behind it, while a pair keeps the one core busy. */
    static void moreProcessorsThanCores() throws Exception {
        var stop = new AtomicBoolean();
        Goroutines.run(8, () -> {
            WaitGroup pair = Goroutines.pingPong(stop, () -> {});
            for (int round = 0; round < TICKS; round++) {
                Thread.sleep(1);
                var released = new AtomicBoolean();
                Go.go(() -> released.set(true));
                Goroutines.spinUntil(released);
            }
            stop.set(true);
            pair.await();
        });
    }

    /** Ticks until every hog has started and for some time more, and then starts one more goroutine. */
    private static Duration longestTick(int processors, Hog hog, int count) throws Exception {
        var stop = new AtomicBoolean();
        var started = new AtomicInteger();
        var longest = new AtomicLong();
        Goroutines.run(Goroutines.scheduler(processors), () -> {
            Goroutines.start(count, _ -> {
                started.incrementAndGet();
                hog.run(stop);
            });
            for (int ticks = 0; ticks < TICKS; ticks += started.get() == count ? 1 : 0) {
                long start = System.nanoTime();
                Thread.sleep(1);
                longest.accumulateAndGet(System.nanoTime() - start, Math::max);
            }
            Go.run(() -> stop.set(true));
        });
        return ofNanos(longest.get());
    }
}
