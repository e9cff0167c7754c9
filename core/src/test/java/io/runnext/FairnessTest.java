package io.runnext;

import static io.runnext.Go.blocking;
import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Go.sleep;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.pingPong;
import static io.runnext.Goroutines.pinned;
import static io.runnext.Goroutines.spinUntil;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Machine;
import io.runnext.testkit.Await;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Without the agent, nothing that a goroutine does keeps the others from running. */
class FairnessTest extends AtEachSize {
    private final AtomicBoolean stop = new AtomicBoolean();

    @Test
    void asManyGoroutinesAsProcessorsRunAtOnce() throws Exception {
        var arrived = new AtomicInteger();
        Set<Machine> machines = ConcurrentHashMap.newKeySet();
        inParallel(processors, _ -> {
            machines.add(Machine.current());
            if (arrived.incrementAndGet() == processors) stop.set(true);
            spinUntil(stop);
        });
        assertThat(machines).hasSize(processors);
    }

    @Test
    void aLoopWithoutCallsLosesItsProcessor() throws Exception {
        besideEnoughOf(() -> spinUntil(stop));
        assertThat(scheduler.core.retakes()).isPositive();
    }

    @Test
    void aLoopYieldsAtAnyRunnextOperation() throws Exception {
        besideEnoughOf(() -> {
            Channel<Integer> empty = Channel.unbuffered();
            while (!stop.get()) empty.tryReceive();
            // A loop that has had no core since it was asked to yield has only lost its processor so far.
            while (preemptions() == 0) empty.tryReceive();
        });
        assertThat(preemptions()).isPositive();
    }

    private long preemptions() {
        return scheduler.core.machines.totals().preemptions;
    }

    @Test
    void loopsOfBlockingCallsShareTheProcessors() throws Exception {
        besideEnoughOf(() -> {
            while (!stop.get()) blocking(() -> {});
        });
    }

    @Test
    void yieldLoopsLetOthersRun() throws Exception {
        besideEnoughOf(() -> {
            while (!stop.get()) gosched();
        });
    }

    @Test
    void pinnedYieldLoopsLetOthersRun() throws Exception {
        besideEnoughOf(() -> pinned(() -> {
            while (!stop.get()) gosched();
        }));
    }

    @Test
    void channelTrafficStarvesNoTimer() throws Exception {
        besideEnoughOf(() -> pingPong(stop, () -> {}).await());
    }

    @Test
    void endlessSpawningStarvesNothingAndLetsTheWorldStop() throws Exception {
        go(System::gc);
        besideEnoughOf(this::respawn);
    }

    private void respawn() {
        if (!stop.get()) go(this::respawn);
    }

    /** With every processor taken, timers fire, and goroutines start from inside and from a platform thread. */
    private void besideEnoughOf(Go.Body hog) throws Exception {
        var started = new CountDownLatch(processors + 1);
        WaitGroup hogs = start(processors + 1, _ -> {
            started.countDown();
            hog.run();
        });
        started.await();
        for (int i = 0; i < 3; i++) {
            sleep(ofMillis(1));
            Thread.sleep(1);
            assertThat(call(() -> "ran")).isEqualTo("ran");
        }
        Thread.ofPlatform().start(() -> scheduler.go(() -> stop.set(true)));
        Await.until("a platform thread's goroutine runs", stop::get);
        hogs.await();
    }

    @Test
    void timersGoroutinesAndPlatformThreadsAllSpawnAtOnce() throws Exception {
        int each = 1_000;
        var ran = new CountDownLatch(4 * each);
        var shared = new Object();
        Runnable child = () -> {
            synchronized (shared) {
                Thread.yield();
                ran.countDown();
            }
        };
        Thread.ofPlatform().start(() -> {
            for (int i = 0; i < each; i++) {
                synchronized (shared) {
                    scheduler.executor().execute(child);
                    scheduler.threadFactory().newThread(child).start();
                }
            }
        });
        inParallel(each, index -> {
            go(child::run);
            Thread.sleep(ofNanos(1_000L * index));
            Thread.startVirtualThread(child);
        });
        ran.await();
    }

    @Test
    void theCountIsOfGoroutinesAndThreadsThatHaveNotEnded() throws Exception {
        var release = new Semaphore(0);
        start(10, _ -> release.acquire());
        Thread.startVirtualThread(release::acquireUninterruptibly);
        assertThat(Go.goroutineCount()).isEqualTo(12);
        release.release(11);
        Await.until("only the test is left", () -> Go.goroutineCount() == 1);
    }
}
