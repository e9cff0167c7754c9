package io.runnext;

import org.jspecify.annotations.Nullable;

/**
 * What a select does with a received value.
 *
 * @param <T> the value
 * @param <R> the result
 * @param <X> the checked exception that it may throw, which the compiler infers
 */
@FunctionalInterface
public interface Handler<T extends @Nullable Object, R extends @Nullable Object, X extends Exception> {
    /** Does the work. */
    R apply(T value) throws X, InterruptedException;
}
