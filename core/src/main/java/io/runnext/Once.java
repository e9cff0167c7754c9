package io.runnext;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one piece of work once. Its end happens before the return of every call to {@link #run}. */
public final class Once {
    /**
     * The work.
     *
     * @param <X> the checked exception that it may throw, which the compiler infers
     */
    @FunctionalInterface
    public interface Work<X extends Exception> {
        /** Does the work. */
        void run() throws X;
    }

    private final ReentrantLock lock = new ReentrantLock();
    private volatile boolean done;

    /** One that has not run yet. */
    public Once() {}

    /**
     * A value that the first {@code get} computes, while other callers wait. If that fails, every {@code get} throws
     * the failure: an unchecked one as it is, and a checked one as the cause of a
     * {@link java.util.concurrent.CompletionException}.
     */
    public static <T extends @Nullable Object> Supplier<T> value(Callable<? extends T> computation) {
        return new Value<>(Objects.requireNonNull(computation, "computation"));
    }

    /**
     * Runs the work if this is the first call, and otherwise waits until the first has ended, ignoring interrupts. Work
     * that throws counts as done, and only its own caller sees the exception.
     *
     * @throws IllegalStateException if called from within the work, which would wait for itself
     */
    public <X extends Exception> void run(Work<X> work) throws X {
        Objects.requireNonNull(work, "work");
        if (done) return;
        if (lock.isHeldByCurrentThread()) throw new IllegalStateException("Once is used from within its own work");
        lock.lock();
        try {
            if (!done) work.run();
        } finally {
            done = true;
            lock.unlock();
        }
    }

    private static final class Value<T extends @Nullable Object> implements Supplier<T>, Work<RuntimeException> {
        private final Once once = new Once();
        private final Failures failure = new Failures();
        private @Nullable Callable<? extends T> computation;
        private @Nullable T result;

        Value(Callable<? extends T> computation) {
            this.computation = computation;
        }

        @Override
        @SuppressWarnings("NullAway") // it is null only if the computation returned that
        public T get() {
            once.run(this);
            failure.throwIfAny();
            return result;
        }

        @Override
        public void run() {
            try {
                result = Objects.requireNonNull(computation).call();
            } catch (Throwable thrown) {
                if (thrown instanceof InterruptedException)
                    Thread.currentThread().interrupt();
                failure.add(thrown);
            }
            computation = null;
        }
    }
}
