package io.runnext.internal.support;

import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work on a {@link Background} thread, whose outcome somebody waits for. A future would not do: failing one takes
 * memory, so with a full heap its waiter would hang.
 *
 * <p><b>Ordering.</b> The thread writes the outcome, and its end publishes it.
 */
public final class Errand<T> {
    private final Thread thread;
    private @Nullable T result;
    private @Nullable Throwable failure;

    /** Starts the work. */
    public Errand(String name, Supplier<T> work) {
        thread = Background.start(name, () -> {
            try {
                result = work.get();
            } catch (Throwable thrown) {
                failure = thrown;
            }
        });
    }

    /**
     * Waits for the result. An interrupt is kept for later.
     *
     * @throws CompletionException with what the work threw, unless that is an {@link OutOfMemoryError}
     */
    public T join() {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
        if (result != null) return result;
        if (failure instanceof OutOfMemoryError error) throw error;
        throw new CompletionException(failure);
    }
}
