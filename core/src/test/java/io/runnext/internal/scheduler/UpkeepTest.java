package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.boot.Schedulers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When the shared queues go ahead of a machine's own work. The test plays the machine of an unstarted scheduler. */
class UpkeepTest {
    private SchedulerCore scheduler;
    private Upkeep upkeep;

    @BeforeEach
    void fillTheSharedQueues() {
        Schedulers.prepare();
        scheduler = new SchedulerCore("unstarted", 1, 1, Schedulers::getDefault);
        upkeep = new Upkeep(scheduler);
        for (int i = 0; i < 2; i++) {
            scheduler.global.push(newFiber());
            scheduler.hogs.push(newFiber());
        }
    }

    private Fiber newFiber() {
        return new Fiber(scheduler.newThread(() -> {}), scheduler, false);
    }

    private Upkeep afterALongRun() throws InterruptedException {
        Thread.sleep(15);
        upkeep.begin(scheduler.processors.all()[0]);
        return upkeep;
    }

    @Test
    void longRunsFromTheGlobalQueueAlternateWithLocalOnes() throws Exception {
        assertThat(afterALongRun().pollOverdueGlobal()).isNotNull();
        assertThat(afterALongRun().pollOverdueGlobal()).isNull();
        assertThat(afterALongRun().pollOverdueGlobal()).isNotNull();
    }

    @Test
    void localWorkGoesFirstAfterAPreemption() throws Exception {
        upkeep.afterPreemption();
        assertThat(afterALongRun().pollOverdueGlobal()).isNull();
        assertThat(afterALongRun().pollOverdueGlobal()).isNotNull();
    }

    @Test
    void aHogsOwnSliceEarnsTheNextHogNoGuaranteedTurn() throws Exception {
        assertThat(upkeep.pollHog()).isNotNull();
        assertThat(afterALongRun().pollOverdueHog()).isNull();
        assertThat(afterALongRun().pollOverdueHog()).isNotNull();
    }
}
