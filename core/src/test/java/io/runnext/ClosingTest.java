package io.runnext;

import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeoutDo;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ClosingTest {
    private final Scheduler scheduler = Goroutines.scheduler(2);

    @Test
    void closeWaitsForGoroutinesAndForThoseThatTheyStartMeanwhile() {
        var finished = new AtomicInteger();
        for (int i = 0; i < 100; i++) {
            scheduler.go(() -> {
                sleep(ofMillis(20));
                scheduler.go(() -> {
                    sleep(ofMillis(5));
                    finished.incrementAndGet();
                });
            });
        }
        scheduler.close();
        assertThat(finished).hasValue(100);
        scheduler.close();
    }

    @Test
    void aSpawnThatRacesWithCloseRunsOrIsRefused() throws Exception {
        scheduler.close();
        for (int round = 0; round < 100; round++) {
            Scheduler closing = Goroutines.scheduler(2);
            var accepted = new CompletableFuture<Integer>();
            var ran = new AtomicInteger();
            Thread.ofPlatform().start(() -> {
                int count = 0;
                try {
                    for (; count < 20_000; count++) closing.executor().execute(ran::incrementAndGet);
                } catch (RejectedExecutionException _) {
                    // The count so far is the result.
                }
                accepted.complete(count);
            });
            while (ran.get() == 0) Thread.yield();
            closing.close();
            assertThat(ran.get()).isEqualTo(accepted.get());
        }
    }

    @Test
    void closeReleasesEveryThread() throws Exception {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        Goroutines.run(
                scheduler,
                () -> Goroutines.inParallel(500, _ -> {
                    sleep(ofMillis(2));
                    threads.add(Thread.currentThread());
                    threads.add(Machine.current());
                }));
        scheduler.close();
        Await.until("its threads end", () -> threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void aClosedSchedulerCanBeCollected() throws Exception {
        scheduler.close();
        var core = new CompletableFuture<WeakReference<SchedulerCore>>();
        Goroutines.run(2, () -> core.complete(new WeakReference<>(Scheduler.current().core)));
        Await.until("it is collected", () -> {
            System.gc();
            return core.join().refersTo(null);
        });
    }

    @Test
    void shutdownSaysWhetherTheGraceSufficed() {
        scheduler.go(() -> sleep(ofMillis(5)));
        assertThat(scheduler.shutdown(ofHours(1))).isTrue();
    }

    @Test
    void shutdownInterruptsEveryGoroutineAfterTheGraceEvenOnesThatStartLater() {
        var interrupted = new AtomicInteger();
        for (int i = 0; i < 1_000; i++) scheduler.go(() -> sleepThenSpawn(20, interrupted));
        assertThat(scheduler.shutdown(ofMillis(1))).isFalse();
        assertThat(interrupted).hasValue(20_000);
    }

    private static void sleepThenSpawn(int generations, AtomicInteger interrupted) {
        try {
            sleep(ofHours(1));
        } catch (InterruptedException _) {
            interrupted.incrementAndGet();
            if (generations > 1) go(() -> sleepThenSpawn(generations - 1, interrupted));
        }
    }

    @Test
    void anInterruptedCloseInterruptsTheGoroutinesAndStillWaits() {
        var interrupted = new AtomicInteger();
        scheduler.go(() -> sleepThenSpawn(2, interrupted));
        Thread.currentThread().interrupt();
        scheduler.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(interrupted).hasValue(2);
    }

    @Test
    void threadsOutliveTheirSchedulerWhateverTheyWaitFor() throws Exception {
        var monitor = new Object();
        var closed = new AtomicBoolean();
        Channel<Integer> channel = Channel.unbuffered();
        List<Go.Body> waits = List.of(
                () -> Thread.sleep(200),
                () -> sleep(ofMillis(200)),
                () -> select(Channel.never().onReceiveDo(_ -> {}), timeoutDo(ofMillis(200), () -> {})),
                () -> new Semaphore(0).tryAcquire(200, TimeUnit.MILLISECONDS),
                () -> {
                    synchronized (monitor) {
                        while (!closed.get()) monitor.wait(200);
                    }
                },
                channel::receiveOrNull,
                () -> Goroutines.spinUntil(closed),
                Thread::yield);
        var survivors = new ArrayList<Future<Scheduler>>();
        Goroutines.run(scheduler, () -> {
            var threads = Executors.newVirtualThreadPerTaskExecutor();
            for (Go.Body wait : waits) {
                survivors.add(threads.submit(() -> {
                    do wait.run();
                    while (!closed.get());
                    wait.run();
                    return call(Scheduler::current);
                }));
            }
            sleep(ofMillis(20));
        });
        scheduler.close();
        closed.set(true);
        channel.close();
        for (Future<Scheduler> survivor : survivors) assertThat(survivor.get()).isEqualTo(Scheduler.getDefault());
    }

    @Test
    void threadsThatAreStartingOrSleepingAsItClosesAllRun() throws Exception {
        scheduler.close();
        for (int round = 0; round < 200; round++) {
            Scheduler closing = Goroutines.scheduler(2);
            var threads = Executors.newThreadPerTaskExecutor(closing.threadFactory());
            var finished = new AtomicInteger();
            for (int i = 0; i < 60; i++) {
                if (i == 50) closing.close();
                threads.execute(() -> {
                    for (int nap = 0; nap < 3; nap++) LockSupport.parkNanos(50_000);
                    finished.incrementAndGet();
                });
            }
            threads.close();
            assertThat(finished).hasValue(60);
        }
    }

    @Test
    void threadsThatAreHeldBackBehindBusyLoopsAsItClosesAllRun() throws Exception {
        var stop = new AtomicBoolean();
        var threads = Executors.newThreadPerTaskExecutor(scheduler.threadFactory());
        var started = new AtomicInteger();
        for (int i = 0; i < 30; i++) {
            threads.execute(() -> {
                started.incrementAndGet();
                Goroutines.spinUntil(stop);
            });
        }
        Await.until("the busy loops reach their cap", () -> started.get() >= 10);
        scheduler.close();
        stop.set(true);
        threads.close();
        assertThat(started).hasValue(30);
    }
}
