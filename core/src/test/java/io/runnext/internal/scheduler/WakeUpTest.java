package io.runnext.internal.scheduler;

import static io.runnext.Go.blocking;
import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Go.sleep;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Goroutines;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.jdk.Carriers;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No task or timer waits beside an idle processor. Sysmon's rounds would turn a lost wake-up into a mere delay, so
 * these schedulers have a stand-in that only starts machines, and a lost wake-up hangs.
 */
@ParameterizedClass(name = "{0} Ps")
@ValueSource(ints = {2, 16})
class WakeUpTest {
    private static final int ROUNDS = 400;

    @Parameter
    int processors;

    private SchedulerCore scheduler;
    private Thread standIn;

    @BeforeEach
    void startWithoutSysmon() throws Exception {
        Schedulers.prepare();
        scheduler = new SchedulerCore("unwatched", processors, 1_000, Schedulers::getDefault);
        Field wakeTime = Sysmon.class.getDeclaredField("wakeTime");
        wakeTime.setAccessible(true);
        wakeTime.setLong(scheduler.sysmon, Long.MAX_VALUE);
        Method startMachines = Sysmon.class.getDeclaredMethod("startMachines", long.class);
        startMachines.setAccessible(true);
        standIn = Thread.ofPlatform().daemon().start(() -> {
            try {
                while (!scheduler.isTerminated()) {
                    startMachines.invoke(scheduler.sysmon, scheduler.now());
                    LockSupport.parkNanos(1_000_000);
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("sysmon has changed", e);
            }
        });
    }

    @AfterEach
    void stop() throws InterruptedException {
        scheduler.terminate();
        standIn.join();
    }

    private void runEachRound(Go.Body round) throws Exception {
        try (var threads = Executors.newThreadPerTaskExecutor(scheduler::newThread)) {
            for (int i = 0; i < ROUNDS; i++) {
                threads.submit(() -> {
                            round.run();
                            return null;
                        })
                        .get();
                dawdle();
            }
        }
    }

    /** Varies how far the other machines have got on their way to sleep. */
    private static void dawdle() {
        long nanos = randomNanos();
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) Thread.onSpinWait();
    }

    private static long randomNanos() {
        return ThreadLocalRandom.current()
                .nextLong(1L << ThreadLocalRandom.current().nextInt(8, 19));
    }

    /** Keeps the caller's processor until another one has done the work. */
    private static void holdProcessorUntil(CountDownLatch done) {
        long start = System.nanoTime();
        while (done.getCount() > 0) {
            assertThat(System.nanoTime() - start)
                    .as("the wait for another processor")
                    .isLessThan(20_000_000_000L);
            Carriers.yieldCore();
        }
    }

    @Test
    void aGoroutineSpawnedByABusyOneRuns() throws Exception {
        runEachRound(() -> {
            var done = new CountDownLatch(3);
            for (int i = 0; i < 3; i++) {
                dawdle();
                go(done::countDown);
            }
            holdProcessorUntil(done);
        });
    }

    @Test
    void aTimerOnABusyProcessorFires() throws Exception {
        runEachRound(() -> {
            var done = new CountDownLatch(2);
            go(() -> {
                sleep(ofNanos(randomNanos()));
                done.countDown();
            });
            go(() -> {
                Thread.sleep(ofNanos(randomNanos()));
                done.countDown();
            });
            Thread.sleep(ofNanos(randomNanos()));
            holdProcessorUntil(done);
        });
    }

    @Test
    void aPinnedGoroutinesSleepAndTimeOutEnd() throws Exception {
        runEachRound(() -> Goroutines.pinned(() -> {
            sleep(ofNanos(randomNanos()));
            Channel<String> silent = Channel.unbuffered();
            String outcome =
                    Go.select(silent.onReceive(text -> text), Go.timeout(ofNanos(randomNanos()), () -> "late"));
            assertThat(outcome).isEqualTo("late");
        }));
    }

    @Test
    void aYieldingGoroutineResumesWhenASleeperTakesOverItsProcessor() throws Exception {
        runEachRound(() -> {
            var awake = new AtomicBoolean();
            var done = new CountDownLatch(1);
            go(() -> {
                while (!awake.get()) gosched();
                done.countDown();
            });
            sleep(ofNanos(randomNanos()));
            awake.set(true);
            holdProcessorUntil(done);
        });
    }

    @Test
    void oneOfAPingPongPairRunsWhenTheOtherTurnsBusy() throws Exception {
        runEachRound(() -> {
            Channel<Integer> channel = Channel.unbuffered();
            var done = new CountDownLatch(1);
            go(() -> {
                channel.forEach(_ -> {});
                done.countDown();
            });
            for (long i = randomNanos() / 100; i > 0; i--) channel.send(1);
            channel.close();
            holdProcessorUntil(done);
        });
    }

    @Test
    void workLeftBehindByABlockingCallOrAResizeRuns() throws Exception {
        runEachRound(() -> {
            var done = new CountDownLatch(1);
            go(() -> {
                sleep(ofNanos(randomNanos()));
                done.countDown();
            });
            gosched();
            Go.setMaxProcs(ThreadLocalRandom.current().nextInt(1, processors + 1));
            blocking(() -> holdProcessorUntil(done));
        });
    }
}
