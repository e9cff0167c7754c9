package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.timer.Timer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When one more machine is worth having. The test plays a machine for each core, and leaves two processors idle. */
class CoresTest {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private SchedulerCore scheduler;
    private Machine newcomer;
    private Machine first;
    private Machine last;

    @BeforeEach
    void takeEveryCore() {
        Schedulers.prepare();
        scheduler = new SchedulerCore("unstarted", CORES + 2, 1, Schedulers::getDefault);
        newcomer = new Machine(scheduler, 0, "newcomer");
        first = busyMachine();
        last = first;
        for (int i = 1; i < CORES; i++) last = busyMachine();
    }

    private Machine busyMachine() {
        var machine = new Machine(scheduler, 0, "busy");
        machine.acquire(-1);
        machine.upkeep.begin(machine.held);
        return machine;
    }

    private boolean areFullAt(long now) {
        return scheduler.cores.mayBeFull() && scheduler.cores.areFullWithout(newcomer, now);
    }

    private Processor idleProcessor() {
        return scheduler.processors.all()[CORES];
    }

    @Test
    void shortRunsOnEveryCoreLeaveNoRoomEvenIfTasksWaitBehindThem() {
        first.held.queue.push(new RunQueueModels.Counted());
        assertThat(areFullAt(first.upkeep.now())).isTrue();
    }

    @Test
    void aBurstIntoTheGlobalQueueSendsForAMachineForEachSpareCore() {
        var idle = new SchedulerCore("unstarted", CORES + 2, 1, Schedulers::getDefault);
        idle.pushGlobal(new RunQueueModels.Counted());
        assertThat(idle.searchingMachineCount()).isOne();
        for (int i = 0; i < CORES + 2; i++) idle.pushGlobal(new RunQueueModels.Counted());
        assertThat(idle.searchingMachineCount()).isEqualTo(CORES);
    }

    @Test
    void longRunsLeaveRoom() {
        assertThat(areFullAt(last.upkeep.now() + 1_000_000)).isFalse();
    }

    @Test
    void aMachineDoesNotStandBackForItself() {
        assertThat(scheduler.cores.areFullWithout(first, first.upkeep.now())).isFalse();
    }

    @Test
    void noMoreProcessorsThanCoresAreAlwaysUsed() {
        scheduler.processors.resize(CORES);
        assertThat(areFullAt(first.upkeep.now())).isFalse();
    }

    @Test
    void aTaskOnAnIdleProcessorGetsAMachine() {
        idleProcessor().queue.push(new RunQueueModels.Counted());
        assertThat(areFullAt(first.upkeep.now())).isFalse();
    }

    @Test
    void aDueTimerOnAnIdleProcessorGetsAMachine() {
        long now = first.upkeep.now();
        Timer timer = new JdkTimer(() -> {});
        idleProcessor().timers.add(timer, now, now);
        assertThat(areFullAt(now - 1)).isTrue();
        assertThat(areFullAt(now)).isFalse();
    }

    @Test
    void aTaskBehindARunThatGoesOnAndOnGetsAMachine() throws Exception {
        first.held.queue.push(new RunQueueModels.Counted());
        Thread.sleep(15);
        scheduler.processors.resize(2 * CORES + 2);
        long now = busyMachine().upkeep.now();
        for (int i = 1; i < CORES; i++) busyMachine();
        assertThat(areFullAt(now)).isFalse();
        first.held.queue.poll();
        assertThat(areFullAt(now)).isTrue();
    }
}
