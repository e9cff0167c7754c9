package io.runnext;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.jdk.Stacks;
import io.runnext.testkit.Await;
import io.runnext.testkit.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Taking a goroutine's stack neither strands it, even when the taking fails, nor leaves anything in a queue. */
class StackTakingTest {
    private static volatile Thread watched;
    private static volatile long exchanges;
    private static int overflows;
    private static boolean taken;

    @Test
    void aGoroutineThatOnlyYieldsGoesOnAndGainsNoQueueEntries() throws Exception {
        var stop = new AtomicBoolean();
        var turns = new AtomicLong();
        Scheduler scheduler = Scheduler.builder().maxProcs(1).maxThreads(1).build();
        var yielders = new ArrayList<Thread>();
        for (int i = 0; i < 2; i++) {
            yielders.add(scheduler.threadFactory().newThread(() -> {
                for (; !stop.get(); Thread.yield()) turns.incrementAndGet();
            }));
        }
        yielders.forEach(Thread::start);
        try {
            Await.until("both have run", () -> turns.get() > 2);
            for (int i = 0; i < 2_000; i++) {
                assertThat(yielders.getFirst().getStackTrace()).isNotNull();
            }
            SchedulerMetrics metrics = Diagnostics.metrics(scheduler);
            assertThat(metrics.globalQueueLength()).isLessThanOrEqualTo(2);
            assertThat(metrics.localQueueLengths().getFirst()).isLessThanOrEqualTo(2);
        } finally {
            stop.set(true);
        }
        for (Thread yielder : yielders) yielder.join();
        scheduler.close();
    }

    @Test
    void aTakerThatOverflowsItsOwnStackStrandsNoGoroutine() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of("-Xss256k", "-Drunnext.maxprocs=1"), StackTakingTest.class, "overflow");
    }

    static void overflow() throws Exception {
        Goroutines.pingPong(new AtomicBoolean(), () -> {
            watched = Thread.currentThread();
            long before = exchanges;
            exchanges = before + 1;
        });
        while (exchanges == 0) Thread.sleep(1);
        for (int i = 0; i < 100; i++) assertThat(Stacks.of(watched)).isNotNull(); // loads the classes
        for (int round = 0; round < 3; round++) {
            taken = false;
            takeOnTheWayUp();
        }
        assertThat(overflows).isPositive();
    }

    /** Tries at each depth from a full stack until there is room. A stranded goroutine hangs the final loop. */
    @SuppressWarnings("InfiniteRecursion") // the overflow is the point
    private static void takeOnTheWayUp() {
        try {
            takeOnTheWayUp();
        } catch (StackOverflowError _) {
            // This is the deepest frame.
        }
        if (taken) return;
        try {
            taken = Stacks.of(watched) != null;
        } catch (StackOverflowError _) {
            overflows++;
        }
        for (long before = exchanges; exchanges < before + 2; ) {}
    }
}
