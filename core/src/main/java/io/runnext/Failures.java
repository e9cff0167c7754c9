package io.runnext;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The first failure of a group of goroutines, with later ones suppressed. Its monitor guards all writes. */
final class Failures {
    /** A million goroutines that fail alike should not fill the heap with their stack traces. */
    private static final int MOST_SUPPRESSED = 100;

    private volatile @Nullable Throwable first;
    private volatile boolean thrown;
    private int suppressed;

    synchronized void add(Throwable failure) {
        if (first == null) {
            first = failure;
        } else if (first != failure && suppressed < MOST_SUPPRESSED) {
            suppressed++;
            first.addSuppressed(failure);
        }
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
}
