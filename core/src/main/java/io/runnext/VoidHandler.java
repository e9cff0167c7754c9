package io.runnext;

import org.jspecify.annotations.Nullable;

/**
 * What a select does with a received value, without a result.
 *
 * @param <T> the value
 * @param <X> the checked exception that it may throw, which the compiler infers
 */
@FunctionalInterface
public interface VoidHandler<T extends @Nullable Object, X extends Exception> {
    /** Does the work. */
    void accept(T value) throws X, InterruptedException;
}
