package io.runnext;

import static io.runnext.Go.blocking;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeoutDo;
import static io.runnext.Goroutines.start;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ResizeTest {
    @Test
    void thousandsOfResizesUnderChannelTimerAndBlockingLoadLoseNothing() throws Exception {
        var stop = new AtomicBoolean();
        var sent = new LongAdder();
        var received = new LongAdder();
        Scheduler scheduler = Goroutines.scheduler(4);
        Goroutines.run(scheduler, () -> {
            Channel<Integer> channel = Channel.buffered(4);
            WaitGroup consumers = start(8, _ -> channel.forEach(received::add));
            WaitGroup producers = start(48, index -> {
                var random = new SplittableRandom(index);
                while (!stop.get()) {
                    Duration pause = ofNanos(random.nextLong(1, 2_000_000));
                    switch (index % 6) {
                        case 0 -> sleep(pause);
                        case 1 -> Thread.sleep(pause);
                        case 2 -> blocking(() -> Goroutines.pinned(() -> Thread.sleep(pause)));
                        case 3 -> Goroutines.pinned(() -> sleep(pause));
                        case 4 -> start(20, _ -> sleep(pause)).await();
                        default -> select(Channel.never().onReceiveDo(_ -> {}), timeoutDo(pause, Go::gosched));
                    }
                    int value = random.nextInt(1_000);
                    channel.send(value);
                    sent.add(value);
                }
            });
            try (var platform = Executors.newSingleThreadExecutor()) {
                Future<?> outside = platform.submit(() -> resizeAtRandom(scheduler));
                resizeAtRandom(scheduler);
                outside.get();
            }
            stop.set(true);
            producers.await();
            channel.close();
            consumers.await();
        });
        assertThat(received.sum()).isPositive().isEqualTo(sent.sum());

        scheduler.setMaxProcs(3);
        SchedulerCore core = scheduler.core;
        Await.until("all is idle", () -> core.idleProcessorCount() == 3 && core.searchingMachineCount() == 0);
        // The last goroutine may still be ending, on a machine whose processor has been removed.
        Await.until("none is left", () -> scheduler.goroutineCount() == 0);
        scheduler.close();
    }

    private static void resizeAtRandom(Scheduler scheduler) {
        for (int i = 0; i < 2_000; i++) {
            scheduler.setMaxProcs(ThreadLocalRandom.current().nextInt(1, 33));
            LockSupport.parkNanos(100_000);
        }
    }

    @Test
    void setMaxProcsReturnsTheNumberBefore() throws Exception {
        Goroutines.run(3, () -> {
            assertThat(Go.setMaxProcs(1)).isEqualTo(3);
            assertThat(Go.maxProcs()).isOne();
        });
    }

    @Test
    void theDefaultFollowsTheJvmsProcessorCountUntilItIsSet() throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "there is only one processor");
        assumeTrue(Files.isExecutable(TASKSET) || Project.isCi(), TASKSET + " is missing");
        Jvm.check(Mode.LIBRARY, List.of(), ResizeTest.class, "changeOwnAffinity");
    }

    private static final Path TASKSET = Path.of("/usr/bin/taskset");

    static void changeOwnAffinity() throws Exception {
        int all = Runtime.getRuntime().availableProcessors();
        Scheduler fixed = Scheduler.builder().build();
        fixed.setMaxProcs(all);
        assertThat(Go.maxProcs()).isEqualTo(all);
        String allowed = taskset().replaceAll(".*: ", "").strip();

        taskset(allowed.replaceAll("\\D.*", ""));
        Await.until("it shrinks", () -> Go.maxProcs() == 1);
        Thread.sleep(1_100); // the other scheduler's look at the count may come up to a second later
        assertThat(fixed.maxProcs()).isEqualTo(all);
        taskset(allowed);
        Await.until("it grows again", () -> Go.maxProcs() == all);
    }

    /** Reads the affinity of this JVM, or sets it for every thread. */
    private static String taskset(Object... processors) throws Exception {
        return Command.of(TASKSET, processors.length == 0 ? "-cp" : "-acp")
                .add(processors)
                .add(ProcessHandle.current().pid())
                .run()
                .out();
    }
}
