package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.boot.Schedulers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Who may go ahead of a woken goroutine. The test plays a worker whose goroutine has just ended. */
class SiblingTest {
    private final RunQueue queue = new RunQueue(4);
    private Machine machine;
    private Fiber parent;

    @BeforeEach
    void wakeTheParent() {
        Schedulers.prepare();
        var scheduler = new SchedulerCore("unstarted", 1, 1, Schedulers::getDefault);
        machine = new Machine(scheduler, 0, "model");
        parent = new Fiber(scheduler.newThread(() -> {}), scheduler, false);
        parent.id = 7;
        machine.beginRun(parent);
        queue.pushNext(parent);
    }

    private Goroutine queueChildOf(long parentId) {
        var child = new RunQueueModels.Counted();
        child.parentId = parentId;
        queue.push(child);
        return child;
    }

    private void haveTinyRuns() {
        Processor elsewhere = machine.scheduler.processors.all()[0];
        while (!machine.upkeep.areRunsTiny()) machine.upkeep.begin(elsewhere);
    }

    @Test
    void oneSiblingGoesFirstAndNoSecond() {
        Goroutine older = queueChildOf(parent.id);
        queueChildOf(parent.id);
        haveTinyRuns();
        assertThat(machine.pollSibling(queue)).isSameAs(older);
        machine.beginRun(older);
        assertThat(machine.pollSibling(queue)).isNull();
    }

    @Test
    void aStrangerDoesNot() {
        queueChildOf(parent.id + 1);
        haveTinyRuns();
        assertThat(machine.pollSibling(queue)).isNull();
    }

    @Test
    void nobodyDoesUntilRunsAreKnownToBeTiny() {
        queueChildOf(parent.id);
        assertThat(machine.pollSibling(queue)).isNull();
    }
}
