package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Alarm;
import io.runnext.Case;
import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.Scope;
import io.runnext.WaitGroup;
import io.runnext.stress.chaos.Checks;
import io.runnext.testkit.Ballast;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Fills the heap to the last bytes, again and again, under goroutines that retry whatever runs out of memory. An
 * operation that threw must have had no effect.
 */
final class FullHeap {
    private static final Duration NAP = Duration.ofNanos(100_000);
    private static final int WARM_UP_STEPS = 200;

    private final AtomicInteger working = new AtomicInteger();
    private final AtomicInteger warm = new AtomicInteger();
    private final AtomicInteger errors = new AtomicInteger();
    private final AtomicLong unstarted = new AtomicLong();
    private final AtomicLong unreceived = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean over;

    private FullHeap() {}

    static void run(Duration length) throws Exception {
        finishSetUp();
        LastBytes.run();
        var heap = new FullHeap();
        heap.startWork();
        Checks.eventually("goroutines hang", () -> heap.warm.get() == heap.working.get());
        Fault.repeat(length, heap::fillAndRelease);
        while (heap.errors.get() == 0) heap.fillAndRelease(); // the filler may have met every error itself so far
        heap.over = true;
        Checks.eventually("goroutines hang", () -> heap.working.get() == 0);
        Throwable failure = heap.failure.get();
        if (failure != null) throw new AssertionError("a goroutine failed", failure);
        Checks.eventually("goroutines were lost, or ran although go threw", () -> heap.unstarted.get() == 0);
        check(heap.unreceived.get() == 0, "sends and receipts differ by %d", heap.unreceived.get());
    }

    /** A class that runs out of memory in its first use stays broken, which is the JVM's doing. */
    private static void finishSetUp() throws Exception {
        Class<?> lateSetup = Class.forName("io.runnext.internal.scheduler.LateSetup");
        for (Object job : lateSetup.getEnumConstants()) ((Runnable) job).run();
    }

    @SuppressWarnings("LockNotBeforeTry") // the sleep is to make others queue
    private void startWork() {
        for (int capacity : new int[] {0, 1, 100_000}) startChannel(Channel.buffered(capacity));
        Go.Body child = unstarted::decrementAndGet;
        work(() -> {
            for (int i = 0; i < 400; i++) {
                Go.go(child);
                unstarted.incrementAndGet();
            }
            Go.sleep(NAP);
        });
        work(() -> {
            Alarm.afterFunc(NAP, child);
            unstarted.incrementAndGet();
            Alarm.after(NAP).receive();
        });
        work(() -> Thread.sleep(NAP));
        work(() -> Go.blocking(() -> LockSupport.parkNanos(NAP.toNanos())));
        var group = new WaitGroup();
        work(() -> {
            group.go(() -> {});
            group.await();
        });
        work(() -> Go.run(() -> {}));
        for (int i = 0; i < 3; i++) work(FullHeap::useScopes);
        var mutex = new Mutex();
        for (int i = 0; i < 3; i++) {
            work(() -> {
                mutex.lock();
                try {
                    Go.sleep(NAP);
                } finally {
                    mutex.unlock();
                }
            });
        }
    }

    /** Nothing but a failure or the deadline ends these goroutines. */
    private static void useScopes() throws Exception {
        check(Scope.current().isEmpty(), "an earlier scope is still current");
        try (Scope outer = Scope.builder().limit(2).timeout(NAP.multipliedBy(5)).open();
                Scope inner = Scope.open()) {
            Future<Object> endless = inner.fork(Channel.unbuffered()::receive);
            for (int i = 0; i < 3; i++) outer.go(Channel.unbuffered()::receive);
            Go.select(Go.onComplete(endless, _ -> 0, _ -> 0));
            outer.join();
        } catch (TimeoutException | CompletionException | CancellationException _) {
            // The deadline, or a goroutine that ran out of memory.
        } catch (IllegalArgumentException e) {
            // The JVM throws one shared error, which a try statement cannot add to itself as suppressed.
            if (e.getCause() instanceof OutOfMemoryError shared) throw shared;
            throw e;
        }
    }

    private void startChannel(Channel<Boolean> channel) {
        Case<Long, RuntimeException> receipt = channel.onReceive(_ -> 1L, () -> 0L);
        Case<Long, RuntimeException> timeout = Go.timeout(NAP, () -> 0L);
        Go.Body receive = () -> unreceived.addAndGet(channel.receiveOrNull() == null ? 0 : -1);
        work(receive, () -> channel.forEach(_ -> unreceived.decrementAndGet()));
        work(() -> unreceived.addAndGet(-Go.select(receipt, timeout)));
        work(
                () -> {
                    channel.send(true);
                    unreceived.incrementAndGet();
                },
                channel::close);
    }

    private void work(Go.Body step) {
        work(step, () -> {});
    }

    private void work(Go.Body step, Go.Body last) {
        working.incrementAndGet();
        Go.go(() -> {
            try {
                for (int i = 0; i < WARM_UP_STEPS; i++) step.run();
                warm.incrementAndGet();
                while (!over) attempt(step);
                last.run();
            } catch (Throwable thrown) {
                failure.set(thrown);
            }
            working.decrementAndGet();
        });
    }

    private void attempt(Go.Body step) throws Exception {
        try {
            step.run();
        } catch (OutOfMemoryError _) {
            errors.incrementAndGet();
        }
    }

    private void fillAndRelease() throws InterruptedException {
        int enough = errors.get() + 20;
        Ballast.fill();
        for (int i = 0; i < 50 && errors.get() < enough; i++) Ballast.topUp();
        Ballast.release();
        Thread.sleep(20);
    }
}
