package io.runnext.stress.chaos;

import io.runnext.Diagnostics;
import io.runnext.Scheduler;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The scheduler on which one round plays. */
final class Stage {
    private static final int[] SIZES = {1, 1, 2, 2, 2, 3, 4, 4, 8, 16, 64};
    private static final long STAND_IN_PAUSE_NANOS = 200_000;

    enum Kind {
        DEFAULT,
        SEPARATE,
        /**
         * A scheduler whose sysmon has not started. Sysmon's periodic look at the queues would turn a lost wake-up into
         * a short delay; here it is a stall. A stand-in does nothing but start the machines that are asked for.
         */
        UNATTENDED
    }

    final Kind kind;
    final int size;
    final Scheduler scheduler;
    private final SchedulerCore core;
    private final int residents;
    private final @Nullable Thread standIn;

    Stage(Kind kind, int size) throws ReflectiveOperationException {
        this.kind = kind;
        this.size = size;
        Schedulers.prepare();
        core = switch (kind) {
            case DEFAULT -> Schedulers.getDefault();
            case SEPARATE -> Schedulers.create(size, 0);
            case UNATTENDED -> new SchedulerCore("unattended", size, 10_000, Schedulers::getDefault);
        };
        scheduler = open(Scheduler.class.getDeclaredConstructor(SchedulerCore.class))
                .newInstance(core);
        if (kind == Kind.DEFAULT) scheduler.setMaxProcs(size);
        residents = scheduler.goroutineCount();
        standIn = kind == Kind.UNATTENDED ? startStandIn() : null;
    }

    static int randomSize(SplittableRandom random) {
        return SIZES[random.nextInt(SIZES.length)];
    }

    /** Checks that the scheduler comes to rest with nothing left in it, and closes it. */
    void strike() throws InterruptedException {
        Checks.eventually("the scheduler is not at rest", this::isAtRest);
        if (standIn != null) {
            standIn.interrupt();
            standIn.join();
            core.start(); // sysmon frees the poller
        }
        if (kind == Kind.DEFAULT) return;
        scheduler.close();
        Checks.eventually("machines outlive close", () -> core.machines.count() == 0);
    }

    /** The scheduler's state, for a failure's report. */
    String describe() {
        return "%d goroutines (%d before), %d searching, %d timers, socket waiters: %b%n%s"
                .formatted(
                        scheduler.goroutineCount(),
                        residents,
                        core.searchingMachineCount(),
                        timerCount(),
                        core.network.hasWaiters(),
                        Diagnostics.metrics(scheduler));
    }

    private boolean isAtRest() {
        return scheduler.goroutineCount() <= residents
                && core.machines.liveCount(false) == 0
                && core.idleProcessorCount() == core.maxProcs()
                && core.searchingMachineCount() == 0
                && core.sleepingMachineCount() == core.machines.count()
                && core.sharedQueueLength() == 0
                && core.processors().stream().allMatch(each -> each.owner() == null && each.queueLength() == 0)
                && timerCount() == 0
                && !core.network.hasWaiters();
    }

    private int timerCount() {
        return core.processors().stream().mapToInt(Processor::timerCount).sum();
    }

    private Thread startStandIn() throws ReflectiveOperationException {
        Object sysmon = open(SchedulerCore.class.getDeclaredField("sysmon")).get(core);
        open(sysmon.getClass().getDeclaredField("wakeTime")).setLong(sysmon, Long.MAX_VALUE); // nobody may count on it
        Method startMachines = open(sysmon.getClass().getDeclaredMethod("startMachines", long.class));
        return Thread.ofPlatform().daemon().name("stand-in").start(() -> {
            while (!Thread.interrupted()) {
                try {
                    startMachines.invoke(sysmon, core.now());
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
                LockSupport.parkNanos(STAND_IN_PAUSE_NANOS);
            }
        });
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }
}
