package io.runnext;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.scheduler.Cancellation;
import io.runnext.internal.scheduler.Goroutine;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The bridges between goroutines and the JDK's futures. */
final class Futures {
    /** One signal for each future, or a loop of selects would pile up listeners on it. Its monitor guards it. */
    private static final Map<Future<?>, Conduit> SIGNALS = new WeakHashMap<>();

    private static final long RETRY_NANOS = 1_000_000;

    private Futures() {}

    /** See {@link Go#async}. */
    static <T extends @Nullable Object> CompletableFuture<T> start(Callable<? extends T> task) {
        var goroutine = new Async<T>(task);
        Go.spawn(goroutine);
        return goroutine.future;
    }

    /** See {@link Go#onComplete(Future, Handler, Handler)}. */
    static <T extends @Nullable Object, R extends @Nullable Object, X extends Exception> Case<R, X> onComplete(
            Future<? extends T> future,
            Handler<? super T, ? extends R, X> handler,
            Handler<? super Throwable, ? extends R, X> failureHandler) {
        Objects.requireNonNull(future, "future");
        Objects.requireNonNull(handler, "handler");
        Objects.requireNonNull(failureHandler, "failureHandler");
        Go.enter();
        return Case.<R, X>closing(signalOf(future), () -> {
            T result;
            try {
                result = future.get();
            } catch (ExecutionException e) {
                return failureHandler.apply(Objects.requireNonNullElse(e.getCause(), e));
            } catch (CancellationException e) {
                return failureHandler.apply(e);
            }
            return handler.apply(result);
        });
    }

    /** A channel that is closed once the future is done. */
    @SuppressWarnings("CollectionUndefinedEquality") // identity is what is wanted
    private static Conduit signalOf(Future<?> future) {
        if (future instanceof Fork<?> fork) return fork.done;
        var signal = new Conduit(0);
        if (future.isDone()) {
            signal.close(null);
            return signal;
        }
        synchronized (SIGNALS) {
            Conduit known = SIGNALS.get(future);
            if (known != null) return known;
        }
        if (future instanceof CompletableFuture<?> stage) {
            var _ = stage.whenComplete((_, _) -> signal.close(null));
        } else {
            Go.go(() -> watch(future, signal)); // such a future has no way to call back
        }
        synchronized (SIGNALS) {
            SIGNALS.putIfAbsent(future, signal); // only now that it is sure to be closed
        }
        return signal;
    }

    private static void watch(Future<?> future, Conduit signal) throws InterruptedException {
        try {
            while (!awaitEnd(future)) LockSupport.parkNanos(RETRY_NANOS);
        } finally {
            signal.close(null);
        }
    }

    /** Returns false if it ran out of memory first. */
    private static boolean awaitEnd(Future<?> future) throws InterruptedException {
        try {
            future.get();
        } catch (ExecutionException | CancellationException _) {
            // The case's handler gets it from the future.
        } catch (OutOfMemoryError _) {
            return future.isDone();
        }
        return true;
    }

    private static final class Async<T extends @Nullable Object> extends Goroutine {
        private final Callable<? extends T> task;
        private final Cancellation cancellation = new Cancellation();
        private final CompletableFuture<T> future = new CompletableFuture<T>() {
            @Override
            public boolean cancel(boolean mayInterrupt) {
                boolean cancelled = super.cancel(mayInterrupt);
                if (cancelled && mayInterrupt) cancellation.cancel();
                return cancelled;
            }
        };

        Async(Callable<? extends T> task) {
            this.task = Objects.requireNonNull(task, "task");
        }

        @Override
        protected void run() {
            try {
                if (!future.isDone()) future.complete(compute());
            } catch (Throwable thrown) {
                while (!tryFail(thrown)) LockSupport.parkNanos(RETRY_NANOS);
            }
        }

        private boolean tryFail(Throwable thrown) {
            try {
                future.completeExceptionally(thrown);
                return true;
            } catch (OutOfMemoryError _) {
                return false;
            }
        }

        @Override
        public Object body() {
            return task;
        }

        private T compute() throws Exception {
            try {
                new Ambient(cancellation, null).enter();
                return task.call();
            } finally {
                cancellation.exit();
            }
        }
    }
}
