package io.runnext;

import static io.runnext.Go.blocking;
import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.sleep;
import static io.runnext.Goroutines.inParallel;
import static io.runnext.Goroutines.pinned;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A thread that blocks loses its processor, up to the limit on threads. */
class HandOffTest {
    @Test
    void blockingGivesUpTheProcessorAtOnceAndTakesOneBack() throws Exception {
        Goroutines.run(1, () -> {
            Thread caller = Thread.currentThread();
            String result = blocking(() -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                assertThat(Machine.current().processor()).isNull();
                var other = new CompletableFuture<String>();
                go(() -> other.complete("ran meanwhile"));
                pinned(other::get);
                return blocking(() -> other.get());
            });
            assertThat(result).isEqualTo("ran meanwhile");
            assertThat(Scheduler.current().core.machines.totals().handOffs).isOne();
        });
    }

    @Test
    void blockingTakesAProcessorBackAfterAFailureOrAPark() throws Exception {
        Goroutines.inStrictOrder(() -> {
            var failure = new IOException();
            VoidAction<IOException> failing = () -> {
                throw failure;
            };
            assertThatThrownBy(() -> blocking(failing)).isSameAs(failure);
            blocking(() -> sleep(ofMillis(1)));
            blocking(() -> {});
            assertThat(Scheduler.current().core.machines.totals().handOffs).isEqualTo(3);
        });
    }

    @Test
    void blockingJustRunsTheCallOnAnyOtherThread() throws Exception {
        assertThat(blocking(() -> Thread.currentThread())).isSameAs(Thread.currentThread());
    }

    @Test
    void callPassesAnInterruptOnAndRethrows() throws Exception {
        Goroutines.run(2, () -> {
            var caller = Goroutines.park(() -> call(() -> Channel.never().receive()));
            caller.thread().interrupt();
            assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
            assertThatThrownBy(() -> call(() -> Files.size(Path.of("no such file"))))
                    .isInstanceOf(IOException.class);
        });
    }

    @Test
    void nativeCallsOverlapSpareThreadsRetireAndPinnedCarriersStopNoLaterRequest() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of(Hog.OPTION, "-Drunnext.maxprocs=2"), HandOffTest.class, "blockThenIdle");
    }

    static void blockThenIdle() throws Exception {
        Hog.sleepNatively(Duration.ZERO);
        var inside = new AtomicInteger();
        var most = new AtomicInteger();
        long start = System.nanoTime();
        inParallel(50, _ -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            Hog.sleepNatively(ofMillis(200));
            inside.decrementAndGet();
        });
        System.out.printf(
                "50 native calls of 200 ms on 2 Ps: %d ms, %d at once%n",
                (System.nanoTime() - start) / 1_000_000, most.get());
        assertThat(most).hasValueGreaterThan(8);

        Scheduler allPinned = Goroutines.scheduler(2);
        for (int i = 0; i < 2; i++) allPinned.go(() -> pinned(() -> new Semaphore(0).acquire()));
        SchedulerCore core = Scheduler.getDefault().core;
        Await.until("spare threads retire", () -> core.machines.count() <= 2);
        Goroutines.run(allPinned, () -> sleep(ofMillis(1)));
        assertThat(call(() -> "answered")).isEqualTo("answered");
    }

    @Test
    void otherWorkGoesOnWhileTheNameResolverBlocks() throws Exception {
        // The JDK reads its hosts file in each look-up, and this one is a pipe that the test feeds. Nothing is sent.
        List<String> options = List.of("-Djdk.net.hosts.file=/dev/stdin", "-Drunnext.maxprocs=1");
        try (Child child = Jvm.command(Mode.AGENT, options, HandOffTest.class, "resolveSlowly")
                .start()) {
            child.awaitOutput("other work went on");
            try (var hosts = child.process().outputWriter()) {
                hosts.write("127.0.0.1 slow.test\n");
            }
            assertThat(child.await().successfulOut()).contains("slow.test/127.0.0.1");
        }
    }

    @SuppressWarnings("AddressSelection") // the name has one address, and nothing connects to it
    static void resolveSlowly() throws Exception {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<InetAddress> address = threads.submit(() -> InetAddress.getByName("slow.test"));
            Go.run(() -> {
                for (int i = 0; i < 200; i++) Thread.sleep(1);
            });
            assertThat(address).isNotDone();
            System.out.println("other work went on");
            System.out.println(address.get());
        }
    }

    @Test
    void atTheLimitOnThreadsWorkWaitsWithOneWarning() throws Exception {
        List<String> options = List.of("-Drunnext.maxprocs=2", "-Drunnext.maxthreads=5");
        try (Child child = Jvm.command(Mode.LIBRARY, options, HandOffTest.class, "exhaustThreads")
                .start()) {
            child.awaitOutput("maxthreads");
            child.process().getOutputStream().close();
            Child.Result result = child.await();
            assertThat(result.successfulOut()).contains("20 finished on 5 threads");
            assertThat(result.err()).hasLineCount(1).contains("all 5 threads (runnext.maxthreads)", "work waits");
        }
    }

    static void exhaustThreads() throws Exception {
        Set<Machine> machines = ConcurrentHashMap.newKeySet();
        var finished = new AtomicInteger();
        inParallel(20, _ -> {
            machines.add(Machine.current());
            new FileInputStream(FileDescriptor.in).read();
            pinned(() -> Thread.sleep(30));
            finished.incrementAndGet();
        });
        System.out.println(finished + " finished on " + machines.size() + " threads");
    }

    @Test
    void atTheLimitOnThreadsTheRemainingOneIsStillSharedOut() throws Exception {
        Scheduler scheduler = Scheduler.builder().maxProcs(2).maxThreads(2).build();
        var stop = new AtomicBoolean();
        var release = new Semaphore(0);
        var hogging = new CountDownLatch(1);
        var spawn = new Semaphore(0);
        // This goroutine's child is left in the queue of a processor that no thread can take.
        scheduler.go(() -> pinned(() -> {
            spawn.acquire();
            go(() -> stop.set(true));
            release.acquire();
        }));
        Await.until("it blocks", spawn::hasQueuedThreads);
        Channel<Integer> empty = Channel.unbuffered();
        scheduler.go(() -> {
            hogging.countDown();
            while (!stop.get()) empty.tryReceive();
            release.release();
        });
        hogging.await();
        spawn.release();
        Await.until("the hog lets the child run", stop::get);
        scheduler.close();
    }

    @Test
    void atTheLimitOnThreadsAnIdleProcessorsQueueIsNotForgotten() throws Exception {
        Scheduler scheduler = Scheduler.builder().maxProcs(2).maxThreads(2).build();
        var stop = new AtomicBoolean();
        var release = new Semaphore(0);
        var busy = new CountDownLatch(1);
        scheduler.go(() -> pinned(() -> {
            while (busy.getCount() > 0) Thread.onSpinWait();
            start(1, _ -> {
                stop.set(true);
                release.release();
            });
            release.acquire();
        }));
        scheduler.go(() -> Goroutines.pingPong(stop, busy::countDown).await());
        Await.until("the stranded goroutine runs", stop::get);
        scheduler.close();
    }
}
