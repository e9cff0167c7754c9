package io.runnext;

import java.util.Arrays;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The first failure of a group of goroutines, with later ones suppressed. Its monitor guards all writes. */
final class Failures {
    /** A million goroutines that fail alike should not fill the heap with their stack traces. */
    private static final int MOST_SUPPRESSED = 100;

    private volatile @Nullable Throwable first;
    private volatile boolean thrown;
    private int suppressed;

    /** Throws the failure as it is; the caller knows that a checked one is an X. The result is for the compiler. */
    @SuppressWarnings("unchecked")
    static <X extends Throwable> Error rethrow(Throwable failure) throws X {
        throw (X) failure;
    }

    /** The same failure counts once, however many goroutines meet it. */
    void add(Throwable failure) {
        if (first == failure) return;
        synchronized (this) {
            Throwable earlier = first;
            if (earlier == null) {
                first = failure;
            } else if (earlier != failure && suppressed < MOST_SUPPRESSED) {
                suppress(earlier, failure);
            }
        }
    }

    @Nullable
    Throwable first() {
        return first;
    }

    /** Throws an unchecked failure as it is, and wraps a checked one. */
    void throwIfAny() {
        Throwable failure = first;
        if (failure == null) return;
        thrown = true;
        if (failure instanceof RuntimeException unchecked) throw unchecked;
        if (failure instanceof Error error) throw error;
        throw new CompletionException(failure);
    }

    /** Starts afresh, if a waiter has been told of the failure. */
    void forgetIfThrown() {
        if (!thrown) return;
        synchronized (this) {
            if (!thrown) return;
            thrown = false;
            first = null;
            suppressed = 0;
        }
    }

    private void suppress(Throwable earlier, Throwable failure) {
        try {
            if (Arrays.asList(earlier.getSuppressed()).contains(failure)) return;
            earlier.addSuppressed(failure);
            suppressed++;
        } catch (OutOfMemoryError _) {
            // It is dropped, like those past the limit.
        }
    }
}
