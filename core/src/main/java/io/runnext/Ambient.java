package io.runnext;

import io.runnext.internal.scheduler.Cancellation;
import org.jspecify.annotations.Nullable;

/** Where one thread stands among scopes, and what can cancel it. Only that thread uses it. */
final class Ambient {
    private static final ThreadLocal<Ambient> CURRENT = ThreadLocal.withInitial(() -> new Ambient(null, null));

    /** The scope that waits for this goroutine. */
    final @Nullable Scope owner;

    private final @Nullable Cancellation cancellation;

    /** The scope in which a new one would nest, unless it has been closed since. */
    private @Nullable Scope innermost;

    Ambient(@Nullable Cancellation cancellation, @Nullable Scope owner) {
        this.cancellation = cancellation;
        this.owner = owner;
        this.innermost = owner;
    }

    static Ambient current() {
        return CURRENT.get();
    }

    /** For a goroutine that works in this thread's place while this thread waits. */
    Ambient delegate(Cancellation theirs) {
        var delegate = new Ambient(theirs, owner);
        delegate.innermost = innermost();
        return delegate;
    }

    /** A goroutine calls this first. From now on its cancellation interrupts it. */
    void enter() {
        CURRENT.set(this);
        if (cancellation != null) cancellation.enter();
    }

    /** Any thread may close a scope, and in any order, so closed ones are dropped here. */
    @Nullable
    Scope innermost() {
        while (innermost != null && innermost.isClosed()) innermost = innermost.outer;
        return innermost;
    }

    void opened(Scope scope) {
        innermost = scope;
    }

    /** Keeps later scopes from nesting in one that could not be closed, and from being cancelled with it. */
    void abandon(Scope scope) {
        for (Scope open = innermost; open != null; open = open.outer) {
            if (open == scope) innermost = scope.outer;
        }
    }

    /** See {@link Go#uninterruptibly(Action)}. */
    <R extends @Nullable Object, X extends Exception> R shield(Action<? extends R, X> action)
            throws X, InterruptedException {
        Scope outside = innermost;
        if (cancellation != null) cancellation.defer();
        innermost = null;
        boolean interrupted = Thread.interrupted();
        try {
            return action.call();
        } finally {
            innermost = outside;
            if (interrupted) Thread.currentThread().interrupt();
            if (cancellation != null) cancellation.allow();
        }
    }
}
