package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.jdk.Linux;
import io.runnext.internal.jdk.PollerHook;
import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.jdk.ThreadContext;
import io.runnext.internal.netpoll.NetPoller;
import io.runnext.internal.support.Warning;
import io.runnext.internal.timer.Timer;
import io.runnext.internal.timer.TimerWheel;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Loads and initialises classes ahead of the scheduler's threads. Class loading takes locks that goroutines take too,
 * and a carrier that waits for one may wait for ever.
 */
public final class Preload {
    private Preload() {}

    /** The scheduler's own classes, and those of the JDK that it names, which its loader must have heard of. */
    public static void scheduler() {
        classes(
                Carriers.class,
                PollerHook.class,
                StackGuard.class,
                ThreadContext.class,
                Linux.class,
                Warning.class,
                Timer.class,
                TimerWheel.class,
                NetPoller.class,
                Bias.class,
                Cores.class,
                Counters.class,
                Fiber.class,
                FiberRegistry.class,
                GlobalQueue.class,
                Goroutine.class,
                GoroutineIds.class,
                HogQueue.class,
                Intake.class,
                JdkTimer.class,
                LatencyHistogram.class,
                LateSetup.class,
                Machine.class,
                Observer.class,
                ObserverPair.class,
                Parking.class,
                Preemptor.class,
                Processor.class,
                RunQueue.class,
                RunWatch.class,
                SafePoint.class,
                Search.class,
                Simulator.class,
                Sizing.class,
                Sleep.class,
                Spacer.class,
                StealOrder.class,
                TimerPrecision.class,
                Upkeep.class,
                Waiter.class,
                WaitReason.class,
                WaitTimer.class,
                Worker.class,
                WorkerPool.class,
                YieldDemand.class);
        for (Class<?> named : List.of(
                Arrays.class,
                Integer.class,
                LockSupport.class,
                Long.class,
                Math.class,
                OutOfMemoryError.class,
                StackOverflowError.class,
                Thread.State.class,
                TimeUnit.class,
                VarHandle.class)) {
            initialise(named);
        }
    }

    /** The given classes with their nested ones. */
    public static void classes(Class<?>... hosts) {
        for (Class<?> host : hosts) {
            for (Class<?> member : host.getNestMembers()) {
                if (host != Linux.class || member == host) initialise(member); // its nested class is slow to set up
            }
        }
    }

    private static void initialise(Class<?> type) {
        try {
            Class.forName(type.getName(), true, Preload.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
