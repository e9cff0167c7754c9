package io.runnext;

/**
 * Work without a result.
 *
 *
 * @param <X> the checked exception that it may throw, which the compiler infers
 */
@FunctionalInterface
public interface VoidAction<X extends Exception> {
    /** Does the work. */
    void run() throws X, InterruptedException;
}
