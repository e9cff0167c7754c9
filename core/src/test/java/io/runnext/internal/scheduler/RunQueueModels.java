package io.runnext.internal.scheduler;

import static io.runnext.internal.Models.explore;
import static io.runnext.internal.Models.race;
import static io.runnext.internal.Models.require;

import java.util.concurrent.atomic.AtomicInteger;

/** The run queue at a capacity of two or four. */
public final class RunQueueModels {
    /** Counts how often it is taken. */
    static final class Counted extends Goroutine {
        final AtomicInteger takes = new AtomicInteger();

        @Override
        protected void run() {}

        @Override
        public Object body() {
            return this;
        }
    }

    private RunQueueModels() {}

    public static void theLastTaskGoesToTheOwnerOrTheThief() {
        explore(() -> {
            var queue = new RunQueue(2);
            var loot = new RunQueue(2);
            var task = new Counted();
            queue.push(task);
            race(() -> loot.stealHalf(queue), () -> take(queue.poll()));
            requireEachOnce(loot, new Counted[] {task});
        });
    }

    public static void eachTaskGoesToTheOwnerOrOneThief() {
        explore(() -> {
            var queue = new RunQueue(4);
            Counted[] tasks = {new Counted(), new Counted(), new Counted()};
            queue.push(tasks[0]);
            queue.pushNext(tasks[1]);
            race(
                    () -> {
                        queue.pushNext(tasks[2]);
                        take(queue.pollNext());
                        take(queue.poll());
                    },
                    () -> steal(queue),
                    () -> take(queue.pollNext()));
            requireEachOnce(queue, tasks);
        });
    }

    public static void aSlowThiefGetsNoSlotThatWasClearedOrReused() {
        explore(() -> {
            var queue = new RunQueue(2);
            Counted[] tasks = {new Counted(), new Counted(), new Counted()};
            queue.push(tasks[0]);
            queue.push(tasks[1]);
            race(
                    () -> {
                        take(queue.poll());
                        queue.forgetTaken();
                        queue.push(tasks[2]);
                    },
                    () -> steal(queue));
            requireEachOnce(queue, tasks);
        });
    }

    public static void overflowAndTheftShareNoTask() {
        explore(() -> {
            var queue = new RunQueue(2);
            var global = new GlobalQueue();
            Counted[] tasks = {new Counted(), new Counted(), new Counted()};
            race(
                    () -> {
                        for (Counted task : tasks) {
                            if (queue.isFull()) global.takeOverflow(queue);
                            queue.push(task);
                        }
                    },
                    () -> {
                        steal(queue);
                        take(global.poll());
                    });
            take(global.poll());
            requireEachOnce(queue, tasks);
        });
    }

    /** One task or the other is queued throughout. */
    public static void aQueueInUseNeverLooksEmpty() {
        explore(() -> {
            var queue = new RunQueue(2);
            queue.pushNext(new Counted());
            race(
                    () -> {
                        queue.pushNext(new Counted());
                        queue.pollNext();
                    },
                    () -> require(!queue.isEmpty(), "a queue with a task is not empty"));
        });
    }

    private static void steal(RunQueue victim) {
        var own = new RunQueue(victim.capacity());
        own.stealHalf(victim);
        drain(own);
    }

    private static void drain(RunQueue queue) {
        take(queue.pollNext());
        while (queue.size() > 0) take(queue.poll());
    }

    private static void take(Task task) {
        if (task != null) ((Counted) task).takes.incrementAndGet();
    }

    private static void requireEachOnce(RunQueue rest, Counted[] tasks) {
        drain(rest);
        for (Counted task : tasks) require(task.takes.get() == 1, "each task is taken once");
    }
}
