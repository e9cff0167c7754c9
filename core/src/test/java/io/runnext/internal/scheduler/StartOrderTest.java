package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Go;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.boot.Shutdown;
import io.runnext.internal.timer.Timer;
import io.runnext.testkit.Await;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/**
 * The order in which one processor starts goroutines. It holds while the parent keeps its processor: a retake moves the
 * children so far to the global queue. The kernel can delay any run long enough for that, so sysmon starts afterwards.
 */
class StartOrderTest {
    private static final int CHILDREN = 50;

    @Test
    void goroutinesStartOldestFirstApartFromTheOneInRunnext() throws Exception {
        Schedulers.prepare();
        var scheduler = new SchedulerCore("unattended", 1, 1, Schedulers::getDefault);
        var order = new ConcurrentLinkedQueue<Integer>();
        Thread parent = scheduler.newThread(() -> {
            for (int i = 0; i < CHILDREN; i++) {
                int index = i;
                Go.go(() -> order.add(index));
            }
        });
        parent.start();
        scheduler.sysmon.startMachines(scheduler.now());
        Await.until("all have started", () -> order.size() == CHILDREN);
        scheduler.start();
        Shutdown.run(scheduler, Timer.NEVER);

        assertThat(order.stream().filter(index -> index != CHILDREN - 1)).isSorted();
    }
}
