package io.runnext.internal.scheduler;

import static io.runnext.internal.Models.explore;
import static io.runnext.internal.Models.race;
import static io.runnext.internal.Models.require;

import io.runnext.internal.jdk.Linux;
import java.util.concurrent.locks.LockSupport;

/**
 * A machine goes to sleep, by its real code, while work appears. No sysmon runs here, so the machine sleeps for ever
 * if its wake-up is lost, and Lincheck reports a hang.
 */
public final class IdleModels {
    static {
        Linux.link(); // or a sleeping machine would start a thread for it
    }

    private IdleModels() {}

    public static void aGlobalPushWakesTheLastSearcher() {
        explore(() -> {
            SchedulerCore scheduler = unstarted(1);
            Machine searcher = searcher(scheduler);
            sleepBeside(searcher, () -> scheduler.pushGlobal(new RunQueueModels.Counted()));
        });
    }

    public static void aProcessorReleasedBesideAPushGetsAMachine() {
        explore(() -> {
            SchedulerCore scheduler = unstarted(1);
            Machine machine = holder(scheduler);
            race(
                    () -> {
                        machine.release();
                        scheduler.idle.ensureCovered();
                    },
                    () -> scheduler.pushGlobal(new RunQueueModels.Counted()));
            require(scheduler.searchingMachineCount() == 1, "a machine is sent for");
        });
    }

    public static void aLocalPushWakesTheLastSearcher() {
        explore(() -> {
            SchedulerCore scheduler = unstarted(2);
            Machine busy = holder(scheduler);
            Machine searcher = searcher(scheduler);
            sleepBeside(searcher, () -> busy.intake.push(new RunQueueModels.Counted()));
        });
    }

    public static void aPushToAProcessorThatIsBeingRetakenIsNotLost() {
        explore(() -> {
            SchedulerCore scheduler = unstarted(1);
            Machine machine = holder(scheduler);
            Processor old = machine.held;
            race(() -> machine.intake.push(new RunQueueModels.Counted()), () -> {
                scheduler.processors.retake(old, machine);
                scheduler.evacuate(old);
            });
            RunQueue fresh = scheduler.processors.all()[0].queue;
            require(
                    old.queue.isEmpty() && fresh.isEmpty() != scheduler.global.isEmpty(),
                    "the task is in one live queue");
        });
    }

    private static SchedulerCore unstarted(int processors) {
        return new SchedulerCore("model", processors, processors, () -> null);
    }

    private static Machine holder(SchedulerCore scheduler) {
        var machine = new Machine(scheduler, 0, "model");
        machine.acquire(-1);
        return machine;
    }

    private static Machine searcher(SchedulerCore scheduler) {
        Machine machine = holder(scheduler);
        require(scheduler.idle.tryStartSearching(), "the first may search");
        return machine;
    }

    /** The caller plays the machine, so it must be unparked in its place. That alone does not end the sleep. */
    private static void sleepBeside(Machine machine, Runnable push) throws Exception {
        Thread sleeper = Thread.currentThread();
        race(
                () -> {
                    machine.release();
                    new Sleep(machine, machine.scheduler).untilNeeded(true, 0);
                },
                () -> {
                    push.run();
                    LockSupport.unpark(sleeper);
                });
    }
}
