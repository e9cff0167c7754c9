package io.runnext.internal.jdk;

import java.util.ArrayDeque;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Walks one virtual thread by hand through everything that the scheduler assumes of the JDK. As a side effect, the
 * method handles on those paths are linked before any machine needs them.
 */
public final class SelfTest extends SchedulerPool {
    /** The JDK generates a class for a method handle at about its 128th call, which must not happen mid-switch. */
    private static final int PARKS = 150;

    private final ArrayDeque<Runnable> submitted = new ArrayDeque<>();
    private final ArrayDeque<Runnable> timers = new ArrayDeque<>();

    private SelfTest() {}

    /** Throws if an assumption fails. The caller must be a platform thread, since it serves as the carrier. */
    public static void run() {
        var test = new SelfTest();
        test.walk();
        test.shutdown();
    }

    private void walk() {
        Thread carrier = Thread.currentThread();
        var name = new ThreadLocal<String>();
        boolean[] cleared = {false};
        Thread thread = VirtualThreads.create(this, false, () -> {
            Thread self = Thread.currentThread();
            StackGuard.check();
            StackGuard.checkApart();
            ThreadContext.enter(self, ThreadContext.capture());
            name.set("left behind");
            ThreadContext.leave(self);
            cleared[0] = name.get() == null && Carriers.current().equals(carrier);
            Thread.yield();
            for (int i = 0; i < PARKS; i++) Mounting.park(self);
            LockSupport.parkNanos(Long.MAX_VALUE);
        });
        Runnable original = VirtualThreads.task(thread);
        expect(thread.equals(VirtualThreads.threadOf(original)), "a task leads to its thread");
        Runnable replacement = () -> expect(false, "the JDK leaves it to the scheduler to run a task");
        VirtualThreads.replaceTask(thread, replacement);

        thread.start();
        expect(replacement.equals(submitted.poll()), "start submits the replaced task");
        Mounting.resume(thread, original);
        expect(cleared[0], "a thread's locals can be cleared");
        expect(VirtualThreads.hasYielded(thread) && submitted.poll() != null, "yield submits the task");
        for (int i = 0; i < PARKS; i++) {
            Mounting.resume(thread, original);
            expect(
                    VirtualThreads.claimParked(thread) && VirtualThreads.isRunnable(thread),
                    "a parked thread can be woken");
        }
        Mounting.resume(thread, original);
        expect(timers.size() == 1, "a timed park uses the scheduler's timers");
        timers.remove().run();
        expect(submitted.poll() != null, "a timer submits the task");
        Mounting.resume(thread, original);
        expect(VirtualThreads.isTerminated(thread), "the thread ends");
        Carriers.yieldCore();
    }

    private static void expect(boolean holds, String assumption) {
        if (!holds) throw new IllegalStateException("runnext's self-test failed on this JDK: " + assumption);
    }

    @Override
    public void execute(Runnable task) {
        submitted.add(task);
    }

    @Override
    @SuppressWarnings("NullAway") // the JDK takes null as a timer that needs no cancelling
    public ScheduledFuture<?> schedule(Runnable action, long delay, TimeUnit unit) {
        timers.add(action);
        return null;
    }
}
