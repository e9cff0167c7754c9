package io.runnext.internal.scheduler;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.support.SpinLock;
import io.runnext.internal.timer.Timer;
import io.runnext.internal.timer.TimerWheel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/**
 * The scheduler's release and acquire pairs, and its fences, on the real classes. An outcome that is not listed fails
 * the test; -1 means that the reader came too early.
 */
public final class OrderingPairs {
    private OrderingPairs() {}

    /** Its number is a plain field, which only the queue publishes. */
    private static final class Numbered extends Goroutine {
        static Numbered of(int number) {
            Jdk.require();
            var task = new Numbered();
            task.id = number;
            return task;
        }

        @Override
        protected void run() {}

        @Override
        public Object body() {
            return this;
        }
    }

    private static int number(@Nullable Task task) {
        return task == null ? -1 : (int) task.id;
    }

    /** A thief that sees the tail sees the slot and the task. */
    @JCStressTest
    @State
    @Outcome(
            id = {"-1", "1"},
            expect = ACCEPTABLE)
    public static class TailPublishesTask {
        private final RunQueue queue = new RunQueue(2);

        @Actor
        public void push() {
            queue.push(Numbered.of(1));
        }

        @Actor
        public void steal(I_Result result) {
            var own = new RunQueue(2);
            result.r1 = own.stealHalf(queue) ? Math.max(number(own.poll()), 0) : -1;
        }
    }

    /** The same for the runnext slot. */
    @JCStressTest
    @State
    @Outcome(
            id = {"-1", "1"},
            expect = ACCEPTABLE)
    public static class NextPublishesTask {
        private final RunQueue queue = new RunQueue(2);

        @Actor
        public void push() {
            queue.pushNext(Numbered.of(1));
        }

        @Actor
        public void take(I_Result result) {
            result.r1 = number(queue.pollNext());
        }
    }

    /** The owner reuses a slot only after its taker has read it. */
    @JCStressTest
    @State
    @Outcome(
            id = {"1"},
            expect = ACCEPTABLE)
    public static class HeadFreesSlot {
        private final RunQueue queue = new RunQueue(1);

        public HeadFreesSlot() {
            queue.push(Numbered.of(1));
        }

        @Actor
        public void refill() {
            if (!queue.isFull()) queue.push(Numbered.of(2));
        }

        @Actor
        public void take(I_Result result) {
            result.r1 = number(queue.poll());
        }
    }

    /** A pusher and a machine that stops searching cannot both miss the other. */
    @JCStressTest
    @State
    @Outcome(
            id = {"0, 1", "1, 0", "1, 1"},
            expect = ACCEPTABLE)
    public static class PushToNextFences {
        private final RunQueue queue = new RunQueue(2);
        private final Task task = Numbered.of(1);
        private final AtomicInteger searching = new AtomicInteger(1);

        @Actor
        public void push(II_Result result) {
            queue.pushNext(task);
            result.r1 = searching.get() == 0 ? 1 : 0;
        }

        @Actor
        public void stopSearching(II_Result result) {
            searching.decrementAndGet();
            result.r2 = queue.isEmpty() ? 0 : 1;
        }
    }

    /** The same for the global queue. */
    @JCStressTest
    @State
    @Outcome(
            id = {"0, 1", "1, 0", "1, 1"},
            expect = ACCEPTABLE)
    public static class GlobalPushFences {
        private final GlobalQueue queue = new GlobalQueue();
        private final Task task = Numbered.of(1);
        private final AtomicInteger searching = new AtomicInteger(1);

        @Actor
        public void push(II_Result result) {
            queue.push(task);
            result.r1 = searching.get() == 0 ? 1 : 0;
        }

        @Actor
        public void stopSearching(II_Result result) {
            searching.decrementAndGet();
            result.r2 = queue.isEmpty() ? 0 : 1;
        }
    }

    /** The same for a timer and a machine that is about to sleep. */
    @JCStressTest
    @State
    @Outcome(
            id = {"0, 1", "1, 0", "1, 1"},
            expect = ACCEPTABLE)
    public static class TimerAddFences {
        private final TimerWheel wheel = new TimerWheel();
        private final AtomicInteger searching = new AtomicInteger(1);

        public TimerAddFences() {
            Jdk.require();
        }

        @Actor
        public void add(II_Result result) {
            wheel.add(new WaitTimer(), 0, 1);
            result.r1 = searching.get() == 0 ? 1 : 0;
        }

        @Actor
        public void stopSearching(II_Result result) {
            searching.decrementAndGet();
            result.r2 = wheel.wakeTime() == Timer.NEVER ? 0 : 1;
        }
    }

    /** A waiter that spends an old permit must see its outcome, or else be left a new permit. */
    @JCStressTest
    @State
    @Outcome(
            id = {"0, 1", "1, 0", "1, 1"},
            expect = ACCEPTABLE)
    public static class WakeFencesBeforeThePermit {
        private static final VarHandle PERMIT = findPermit();

        private final Thread thread = Thread.ofVirtual().unstarted(() -> {});
        private final AtomicInteger outcome = new AtomicInteger();

        public WakeFencesBeforeThePermit() {
            LockSupport.unpark(thread);
        }

        @Actor
        public void wake() {
            outcome.lazySet(1);
            Parking.wake(thread);
        }

        @Actor
        public void park(II_Result result) {
            PERMIT.setVolatile(thread, false);
            result.r1 = outcome.get();
        }

        @Arbiter
        public void parkAgain(II_Result result) {
            result.r2 = (boolean) PERMIT.getVolatile(thread) ? 1 : 0;
        }

        private static VarHandle findPermit() {
            Jdk.require();
            try {
                Class<?> type = Class.forName("java.lang.VirtualThread");
                return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                        .findVarHandle(type, "parkPermit", boolean.class);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** An unlock is a release, and the next lock acquires it. */
    @JCStressTest
    @State
    @Outcome(
            id = {"2"},
            expect = ACCEPTABLE)
    public static class SpinLockExcludes {
        private final SpinLock lock = new SpinLock();
        private int data;

        public SpinLockExcludes() {
            Jdk.require();
        }

        @Actor
        public void first() {
            lock.lock();
            data++;
            lock.unlock();
        }

        @Actor
        public void second() {
            first();
        }

        @Arbiter
        public void count(I_Result result) {
            result.r1 = data;
        }
    }
}
