package io.runnext;

/** Thrown where an interrupt ends a wait that cannot declare it, as in a for-each. The interrupt flag stays set. */
public final class UncheckedInterruptedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private UncheckedInterruptedException(InterruptedException cause) {
        super("interrupted", cause);
    }

    /** Sets the caller's interrupt flag again, and returns the exception to throw. */
    static UncheckedInterruptedException keepingFlag(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new UncheckedInterruptedException(cause);
    }
}
