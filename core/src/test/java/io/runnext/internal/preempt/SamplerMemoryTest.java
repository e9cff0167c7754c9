package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.diagnostics.Programs;
import io.runnext.testkit.Await;
import io.runnext.testkit.Ballast;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** A watcher or sampler that finds the heap full must not alarm the application, whose handler may well end the JVM. */
class SamplerMemoryTest {
    private static volatile Thread sampler;
    private static volatile boolean mayFill;

    @Test
    void nothingReachesTheUncaughtExceptionHandler() throws Exception {
        assertThat(run("fillInASample").successfulOut()).isEqualTo("undisturbed");
    }

    @Test
    void samplingWaitsForRoom() throws Exception {
        Child.Result result = run("beginInTheLastBytes");

        assertThat(result.successfulOut()).isEqualTo("undisturbed");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aBrokenClassIsReportedOnceAndLaterRunsAreStillArmed() throws Exception {
        Child.Result result = run("meetBrokenClasses");

        assertThat(result.successfulOut()).isEqualTo("undisturbed");
        assertThat(result.err()).containsOnlyOnce("arming a loop failed: java.lang.NoClassDefFoundError: Broken");
    }

    private static Child.Result run(String program) throws Exception {
        return Programs.of(Mode.LIBRARY, SamplerMemoryTest.class, program, "-Xmx16m", "-XX:+UseSerialGC")
                .run();
    }

    static void beginInTheLastBytes() throws InterruptedException {
        Programs.watchForUncaught();
        var site = new Site(0);
        var samples = new AtomicInteger();
        var watcher = new OverrunWatcher(_ -> {
            samples.incrementAndGet();
            return List.of(site);
        });
        var unseen = new AtomicBoolean(true);
        BooleanSupplier untilSeen = () -> unseen.getAndSet(false);
        watcher.start();
        watcher.add(Thread.currentThread(), () -> !untilSeen.getAsBoolean()); // ends unsampled, and links the watcher
        Await.until("the watcher has looked", () -> !unseen.get());

        var samplesWithoutRoom = new AtomicInteger();
        Ballast.runInTheLastBytes(() -> {
            try {
                unseen.set(true);
                watcher.add(Thread.currentThread(), untilSeen);
                // Bounded, since a watcher without memory may drop the run unseen.
                for (int i = 0; i < 300 && unseen.get(); i++) LockSupport.parkNanos(1_000_000);
                samplesWithoutRoom.set(samples.get());
            } catch (OutOfMemoryError _) {
                // The next step has more room.
            }
        });
        assertThat(samplesWithoutRoom).hasValue(0);
        watcher.add(Thread.currentThread(), () -> true);
        Await.until("the site is armed", site::isArmed);
        Programs.reportUncaught();
    }

    /** One failure is on the watcher's thread, and one on a sampler's. */
    static void meetBrokenClasses() throws InterruptedException {
        Programs.watchForUncaught();
        var site = new Site(0);
        var samples = new AtomicInteger();
        var watcher = new OverrunWatcher(_ -> {
            if (samples.getAndIncrement() == 0) throw new NoClassDefFoundError("Broken");
            return List.of(site);
        });
        var looked = new CountDownLatch(1);
        watcher.start();
        watcher.add(Thread.currentThread(), () -> {
            looked.countDown();
            throw new NoClassDefFoundError("Broken");
        });
        looked.await();
        watcher.add(Thread.currentThread(), () -> true);
        Await.until("the site is armed", site::isArmed);
        Programs.reportUncaught();
    }

    static void fillInASample() throws InterruptedException {
        Programs.watchForUncaught();
        List<Site> noSites = List.of();
        var watcher = new OverrunWatcher(_ -> {
            sampler = Thread.currentThread();
            while (!mayFill) Thread.onSpinWait();
            Ballast.fill();
            return noSites;
        });
        watcher.start();
        watcher.add(Thread.currentThread(), () -> sampler == null);
        Await.until("the sample has begun", () -> sampler != null);
        sampler.join(1); // links these two calls while there is memory
        Ballast.release();
        mayFill = true;
        sampler.join();
        Ballast.release();
        Programs.reportUncaught();
    }
}
