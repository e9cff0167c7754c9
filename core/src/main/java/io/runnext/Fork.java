package io.runnext;

import io.runnext.internal.channel.Conduit;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A scope's goroutine with a result. Closing {@code done} decides the outcome: its cause is a
 * {@link CancellationException}, or else it has none and publishes {@code result} and {@code thrown}.
 */
final class Fork<T extends @Nullable Object> extends Child implements Future<T> {
    final Conduit done = new Conduit(0);
    private final Callable<? extends T> task;
    private @Nullable T result;

    Fork(Scope scope, Callable<? extends T> task) {
        super(scope);
        this.task = Objects.requireNonNull(task, "task");
    }

    @Override
    void work() throws Exception {
        if (!isCancelled()) result = task.call();
    }

    @Override
    public Object body() {
        return task;
    }

    @Override
    boolean hasFuture() {
        return true;
    }

    @Override
    void publish(boolean byCancellation) {
        Throwable cause = null;
        try {
            if (byCancellation)
                cause = new CancellationException("the scope was cancelled").initCause(scope.peekCause());
        } catch (OutOfMemoryError _) {
            // The future fails instead, with what the interrupt led to.
        }
        done.close(cause);
    }

    @Override
    public boolean cancel(boolean mayInterrupt) {
        Go.enter();
        if (!done.close(new CancellationException("the future was cancelled"))) return false;
        if (mayInterrupt) cancellation.cancel();
        return true;
    }

    @Override
    public boolean isCancelled() {
        return done.closeCause() instanceof CancellationException;
    }

    @Override
    public boolean isDone() {
        return done.isClosed();
    }

    @Override
    @SuppressWarnings("NullAway") // the result is null only if the task returned that
    public T get() throws InterruptedException, ExecutionException {
        if (!isDone()) done.receive();
        if (done.closeCause() instanceof CancellationException cancelled) throw cancelled;
        if (thrown == null) return result;
        var failure = new ExecutionException(thrown);
        scope.reported(thrown);
        throw failure;
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Duration patience = Duration.ofNanos(unit.toNanos(timeout));
        if (isDone() || Go.select(Case.closing(done, () -> true), Go.timeout(patience, () -> false))) return get();
        throw new TimeoutException("no result within " + patience);
    }
}
