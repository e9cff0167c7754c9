package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.Scope;
import io.runnext.stress.chaos.Checks;
import io.runnext.testkit.Ballast;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** Steps that nobody can repeat, each taken at the moment when the heap is full. */
final class LastBytes {
    /** Gives a goroutine the time to meet the full heap. One that is slower makes the step easier, not wrong. */
    private static final long PAUSE_NANOS = 60_000_000;

    private final boolean rehearsal;
    private final AtomicBoolean full = new AtomicBoolean();
    private final Exception failure = new Exception("planned");

    private LastBytes(boolean rehearsal) {
        this.rehearsal = rehearsal;
    }

    /** The rehearsal, with memory to spare, loads the classes. */
    static void run() throws Exception {
        for (boolean rehearsal : List.of(true, false)) {
            new LastBytes(rehearsal).aFailureCancelsItsScopeAndCompletesItsFuture();
            new LastBytes(rehearsal).closeCancelsAndLeavesItsScope();
            new LastBytes(rehearsal).anAsyncFailureCompletesItsFuture();
            new LastBytes(rehearsal).aConditionsWaiterGetsTheMutexBack();
        }
    }

    private void aFailureCancelsItsScopeAndCompletesItsFuture() throws Exception {
        try (Scope scope = Scope.open()) {
            Future<?> failing = startFailing(scope);
            Future<?> sibling = startEndless(scope);
            whileFull(() -> {});
            Checks.eventually("a failure did not complete its future", failing::isDone);
            Checks.eventually("a failure did not cancel its sibling", sibling::isDone);
            check(failure.equals(failing.exceptionNow()), "the future has another failure");
            scope.join();
        } catch (Exception | OutOfMemoryError thrown) {
            check(thrown instanceof OutOfMemoryError || failure.equals(thrown), "join threw %s", thrown);
        }
    }

    private void closeCancelsAndLeavesItsScope() throws Exception {
        Scope scope = Scope.open();
        Future<?> endless = startEndless(scope);
        whileFull(() -> {
            try {
                scope.close();
            } catch (OutOfMemoryError | CompletionException _) {
                // It could not wait, or the goroutine could not make its InterruptedException.
            }
        });
        check(Scope.current().isEmpty(), "later scopes would nest in the closed one");
        Checks.eventually("close did not cancel", endless::isDone);
    }

    private void anAsyncFailureCompletesItsFuture() throws Exception {
        var started = new AtomicBoolean();
        CompletableFuture<?> future = Go.async(() -> failOnceFull(started));
        Checks.eventually("a goroutine did not start", started::get);
        whileFull(() -> {});
        Checks.eventually("a failure did not complete its future", future::isCompletedExceptionally);
    }

    @SuppressWarnings({"WaitNotInLoop", "LockNotBeforeTry"}) // it has no spurious wake-ups
    private void aConditionsWaiterGetsTheMutexBack() throws Exception {
        var mutex = new Mutex();
        Condition condition = mutex.newCondition();
        mutex.lock();
        CompletableFuture<Boolean> waiter = Go.async(() -> {
            condition.await();
            return mutex.isLocked();
        });
        mutex.lock(); // once the waiter has let go
        whileFull(condition::signal);
        mutex.unlock();
        Checks.eventually("a condition's waiter hangs", waiter::isDone);
        check(!waiter.isCompletedExceptionally() && waiter.resultNow(), "await ended without the mutex");
    }

    private Future<?> startFailing(Scope scope) throws InterruptedException {
        var started = new AtomicBoolean();
        Future<?> future = scope.fork(() -> failOnceFull(started));
        Checks.eventually("a goroutine did not start", started::get);
        return future;
    }

    private static Future<?> startEndless(Scope scope) throws InterruptedException {
        var started = new AtomicBoolean();
        Future<?> future = scope.fork(() -> {
            Channel<Boolean> silent = Channel.unbuffered();
            started.set(true);
            return silent.receive();
        });
        Checks.eventually("a goroutine did not start", started::get);
        return future;
    }

    private Object failOnceFull(AtomicBoolean started) throws Exception {
        started.set(true);
        while (!full.get()) Thread.onSpinWait();
        throw failure;
    }

    private void whileFull(Runnable step) {
        LockSupport.parkNanos(PAUSE_NANOS / 4); // for the goroutines to settle into their waits
        if (!rehearsal) Ballast.fill();
        full.set(true);
        step.run();
        for (int i = 0; i < 30; i++) LockSupport.parkNanos(PAUSE_NANOS / 30); // a collection uses up only one of these
        Ballast.release();
    }
}
