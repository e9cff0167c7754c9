package io.runnext;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.channel.Selector;
import io.runnext.internal.jdk.Jdk;
import io.runnext.internal.scheduler.Goroutine;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.Parking;
import io.runnext.internal.scheduler.SafePoint;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Go's statements, made for {@code import static io.runnext.Go.*}. They act on the scheduler that runs the caller, or
 * else on the default one, which starts on first use.
 */
public final class Go {
    /** The work of a goroutine. */
    @FunctionalInterface
    public interface Body extends VoidAction<Exception> {
        @Override
        void run() throws Exception;
    }

    private Go() {}

    /**
     * Starts a goroutine. What it throws goes to the uncaught-exception handler, and the program does not wait for it.
     * It inherits the caller's inheritable thread locals and context class loader. Its {@code Thread} may serve other
     * goroutines afterwards, so a reference to that is good only while the goroutine lasts.
     */
    public static void go(Body body) {
        enter();
        spawn(new Spawned(body));
    }

    /** Like {@link #call}, without a result. */
    public static <X extends Exception> void run(VoidAction<X> action) throws X, InterruptedException {
        Go.<@Nullable Void, X>call(Case.returningNull(Objects.requireNonNull(action, "action")));
    }

    /**
     * Runs the action as a goroutine, waits for it, and returns its result or throws what it threw. An interrupt of the
     * caller is passed on to the goroutine, whose end the caller still waits for.
     */
    public static <R extends @Nullable Object, X extends Exception> R call(Action<? extends R, X> action)
            throws X, InterruptedException {
        Objects.requireNonNull(action, "action");
        enter();
        if (Thread.interrupted()) throw new InterruptedException();
        var goroutine = new Joinable<R, X>(action);
        spawn(goroutine);
        return goroutine.join();
    }

    /**
     * Runs, on the caller's thread, a call that will block its operating-system thread, such as a native one. Other
     * goroutines get the processor at once, instead of when the scheduler notices.
     */
    public static <R extends @Nullable Object, X extends Exception> R blocking(Action<? extends R, X> action)
            throws X, InterruptedException {
        Objects.requireNonNull(action, "action");
        Jdk.require();
        int processor = SafePoint.beginBlocking();
        try {
            return action.call();
        } finally {
            SafePoint.endBlocking(processor);
        }
    }

    /** Like {@link #blocking(Action)}, without a result. */
    @SuppressWarnings("overloads") // a lambda with a result picks the other, as with ExecutorService.submit
    public static <X extends Exception> void blocking(VoidAction<X> action) throws X, InterruptedException {
        Go.<@Nullable Void, X>blocking(Case.returningNull(Objects.requireNonNull(action, "action")));
    }

    /**
     * Runs the action on the caller's thread with cancellation held back until it returns, for clean-up that must
     * finish. An interrupt that is pending already is held back too, and scopes that the action opens are detached. A
     * direct {@code Thread.interrupt} during the action still reaches it.
     */
    public static <R extends @Nullable Object, X extends Exception> R uninterruptibly(Action<? extends R, X> action)
            throws X, InterruptedException {
        return Ambient.current().<R, X>shield(Objects.requireNonNull(action, "action"));
    }

    /** Like {@link #uninterruptibly(Action)}, without a result. */
    @SuppressWarnings("overloads") // as for blocking
    public static <X extends Exception> void uninterruptibly(VoidAction<X> action) throws X, InterruptedException {
        Go.<@Nullable Void, X>uninterruptibly(Case.returningNull(action));
    }

    /**
     * Starts a goroutine that belongs to no scope, and returns its result as a future. {@code cancel(true)} on that
     * future interrupts the goroutine.
     */
    public static <T extends @Nullable Object> CompletableFuture<T> async(Callable<? extends T> task) {
        enter();
        return Futures.<T>start(task);
    }

    /** See {@link Alarm#after}. */
    public static Alarm after(Duration delay) {
        return Alarm.after(delay);
    }

    /** See {@link Alarm#afterFunc}. */
    public static Alarm afterFunc(Duration delay, Body body) {
        return Alarm.afterFunc(delay, body);
    }

    /** Lets other goroutines run. The caller goes to the tail of the global queue. */
    public static void gosched() {
        enter();
        Thread.yield();
    }

    /** Sleeps for at least the duration. If that is zero or negative, it returns at once. */
    public static void sleep(Duration duration) throws InterruptedException {
        Objects.requireNonNull(duration, "duration");
        Jdk.require();
        Parking.sleep(TimeUnit.NANOSECONDS.convert(duration));
    }

    /** The clock of deadlines and alarms: the system's, in UTC, but virtual when read in a {@link Simulation}. */
    public static Clock clock() {
        Jdk.require();
        return SimulatedRun.CLOCK;
    }

    /**
     * Performs one of the cases, waiting until one is ready, and returns the result of its handler. The choice among
     * ready cases is uniform. The handler runs on the caller, outside any lock, and may block or throw.
     *
     * @throws IllegalArgumentException if no case is enabled, or more than one is {@link #otherwise}
     * @throws ChannelClosedException if the chosen channel is closed and its case has no {@link Case#orClosed}
     */
    @SafeVarargs
    @SuppressWarnings({"unchecked", "varargs", "NullAway"}) // the cases' types say what they return and throw
    public static <R extends @Nullable Object, X extends Exception> R select(Case<? extends R, ? extends X>... cases)
            throws X, InterruptedException {
        Jdk.require();
        try {
            return (R) Selector.select(cases);
        } catch (RuntimeException | InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw (X) e;
        }
    }

    /** A {@link #select(Case...)} over cases that are known only at run time. */
    @SuppressWarnings("unchecked") // the array holds what the list did
    public static <R extends @Nullable Object, X extends Exception> R select(
            List<? extends Case<? extends R, ? extends X>> cases) throws X, InterruptedException {
        return Go.<R, X>select((Case<? extends R, ? extends X>[]) cases.toArray(new Case<?, ?>[0]));
    }

    /** A select case for when no channel becomes ready within the duration, which starts anew in each select. */
    public static <R extends @Nullable Object, X extends Exception> Case<R, X> timeout(
            Duration duration, Action<? extends R, X> handler) {
        return Case.timed(Objects.requireNonNull(duration, "duration"), handler);
    }

    /** Like {@link #timeout}, without a result. */
    public static <X extends Exception> Case<@Nullable Void, X> timeoutDo(Duration duration, VoidAction<X> handler) {
        return Go.<@Nullable Void, X>timeout(duration, Case.returningNull(handler));
    }

    /** A select case for when no channel becomes ready before the instant on {@link #clock}. */
    public static <R extends @Nullable Object, X extends Exception> Case<R, X> deadline(
            Instant instant, Action<? extends R, X> handler) {
        return Case.timed(Objects.requireNonNull(instant, "instant"), handler);
    }

    /** Like {@link #deadline}, without a result. */
    public static <X extends Exception> Case<@Nullable Void, X> deadlineDo(Instant instant, VoidAction<X> handler) {
        return Go.<@Nullable Void, X>deadline(instant, Case.returningNull(handler));
    }

    /**
     * A select case that is ready once the future is done, and hands its result to the handler. If the future has
     * failed, the select throws a {@link CompletionException} with the failure as its cause; if it was cancelled, a
     * {@link CancellationException}.
     */
    public static <T extends @Nullable Object, R extends @Nullable Object, X extends Exception> Case<R, X> onComplete(
            Future<T> future, Handler<? super T, ? extends R, X> handler) {
        return Futures.<T, R, X>onComplete(future, handler, failure -> {
            throw failure instanceof CancellationException cancelled ? cancelled : new CompletionException(failure);
        });
    }

    /**
     * A select case that is ready once the future is done. The second handler gets its failure, or the
     * {@link CancellationException}. A future that is neither a {@link CompletableFuture} nor from {@link Scope#fork}
     * takes up one goroutine until it is done.
     */
    public static <T extends @Nullable Object, R extends @Nullable Object, X extends Exception> Case<R, X> onComplete(
            Future<T> future,
            Handler<? super T, ? extends R, X> handler,
            Handler<? super Throwable, ? extends R, X> failureHandler) {
        return Futures.<T, R, X>onComplete(future, handler, failureHandler);
    }

    /** Like {@link #onComplete(Future, Handler)}, without a result. */
    public static <T extends @Nullable Object, X extends Exception> Case<@Nullable Void, X> onCompleteDo(
            Future<T> future, VoidHandler<? super T, X> handler) {
        return Go.<T, @Nullable Void, X>onComplete(future, Case.<T, X>returningNull(handler));
    }

    /** Like {@link #onComplete(Future, Handler, Handler)}, without a result. */
    public static <T extends @Nullable Object, X extends Exception> Case<@Nullable Void, X> onCompleteDo(
            Future<T> future, VoidHandler<? super T, X> handler, VoidHandler<? super Throwable, X> failureHandler) {
        return Go.<T, @Nullable Void, X>onComplete(
                future, Case.<T, X>returningNull(handler), Case.<Throwable, X>returningNull(failureHandler));
    }

    /** A select case for when no other is ready at once: Go's {@code default}. */
    public static <R extends @Nullable Object, X extends Exception> Case<R, X> otherwise(
            Action<? extends R, X> handler) {
        return Case.fallback(handler);
    }

    /** Like {@link #otherwise}, without a result. */
    public static <X extends Exception> Case<@Nullable Void, X> otherwiseDo(VoidAction<X> handler) {
        return Go.<@Nullable Void, X>otherwise(Case.returningNull(handler));
    }

    /** See {@link Scheduler#maxProcs}. */
    public static int maxProcs() {
        return Schedulers.current().maxProcs();
    }

    /** See {@link Scheduler#setMaxProcs}. */
    public static int setMaxProcs(int count) {
        return Schedulers.current().setMaxProcs(count);
    }

    /** See {@link Scheduler#goroutineCount}. */
    public static int goroutineCount() {
        return Scheduler.current().goroutineCount();
    }

    static void enter() {
        Jdk.require();
        SafePoint.enter();
    }

    /** Starts the goroutine on the caller's scheduler, or on the default one if that has ended. */
    static void spawn(Goroutine goroutine) {
        Machine machine = Machine.current();
        if (machine == null || !machine.scheduler().spawn(goroutine))
            Schedulers.getDefault().spawn(goroutine);
    }
}
