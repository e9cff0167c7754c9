package io.runnext;

import org.jspecify.annotations.Nullable;

/**
 * Work with a result.
 *
 * @param <R> the result
 * @param <X> the checked exception that it may throw, which the compiler infers
 */
@FunctionalInterface
public interface Action<R extends @Nullable Object, X extends Exception> {
    /** Does the work. */
    R call() throws X, InterruptedException;
}
