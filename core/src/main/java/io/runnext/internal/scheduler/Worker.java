package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Carriers;
import io.runnext.internal.jdk.ThreadContext;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The body of a reusable virtual thread. When its goroutine ends and the next task is another unstarted one, it runs
 * that without a switch. Otherwise it yields into the {@link WorkerPool}, where a late unpark or interrupt cannot wake
 * it as it could a parked thread.
 */
final class Worker implements Runnable {
    static final Worker BODY = new Worker();

    private Worker() {}

    @Override
    public void run() {
        Fiber fiber = Fiber.current();
        if (fiber == null) throw new AssertionError();
        for (Goroutine goroutine = takeInHand(); goroutine != null; goroutine = next(fiber)) {
            begin(fiber, goroutine);
            try {
                goroutine.run();
            } catch (Throwable thrown) {
                report(thrown);
            }
            goroutine = null; // or an interpreted frame would keep it alive while the worker idles
            end(fiber);
        }
    }

    private static void begin(Fiber fiber, Goroutine goroutine) {
        Machine machine = machine();
        // This drops stale interrupts, so it comes before shutdown can see the number and send its only one.
        ThreadContext.enter(fiber.thread, goroutine.context);
        fiber.id = goroutine.id;
        fiber.parentId = goroutine.parentId;
        machine.beginRun(goroutine);
        Observer observer = machine.scheduler.observer;
        if (observer != null) observer.starting(machine, fiber, goroutine);
    }

    private static void report(Throwable thrown) {
        try {
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, thrown);
        } catch (Throwable _) {
            // As for any thread, what the handler throws is ignored.
        }
    }

    private static void end(Fiber fiber) {
        String name = fiber.thread.getName(); // before it is reset
        ThreadContext.leave(fiber.thread);
        if (fiber.waitTimer != null) fiber.waitTimer.cancel();
        Machine machine = machine();
        Observer observer = machine.scheduler.observer;
        if (observer != null) observer.finished(machine, fiber, name);
        fiber.id = 0;
        if (machine.scheduler == fiber.scheduler) {
            VarHandle.releaseFence(); // whoever sees this count sees the goroutine's work, and its children counted
            machine.counters.finished++;
        } else {
            fiber.scheduler.machines.finishedElsewhere();
        }
    }

    /** Returns null when this thread should end. */
    private static @Nullable Goroutine next(Fiber fiber) {
        Machine machine = machine();
        Processor own = machine.held;
        if (machine.scheduler != fiber.scheduler) return null; // it outlived its scheduler
        if (own != null) {
            Task task = machine.pollQueued(own, false);
            if (task instanceof Goroutine goroutine) return goroutine;
            machine.inHand = task;
        }
        if (!machine.scheduler.workers.hasRoom(own == null ? null : own.workers)) return null;
        ThreadContext.dropLoader(fiber.thread);
        SafePoint.yieldAs(machine, Machine.YIELD_IDLE);
        return takeInHand();
    }

    /**
     * A worker that is resumed with nothing in hand ends. That dismisses it, and also covers a spare queue entry that
     * reaches an idle worker: its entry in the pool then refers to a dead thread, which does no harm.
     */
    private static @Nullable Goroutine takeInHand() {
        Machine machine = machine();
        if (!(machine.inHand instanceof Goroutine goroutine)) return null;
        machine.inHand = null;
        return goroutine;
    }

    private static Machine machine() {
        return (Machine) Carriers.current();
    }
}
