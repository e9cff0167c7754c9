package io.runnext;

import io.runnext.internal.jdk.Bindings;
import io.runnext.internal.scheduler.Cancellation;
import io.runnext.internal.scheduler.Goroutine;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A goroutine of a {@link Scope}. Its end must reach the scope even when the heap is full. */
abstract class Child extends Goroutine {
    /** A chain of causes can be circular. */
    private static final int DEEPEST_CAUSE = 32;

    final Scope scope;
    final Roster.Entry entry = new Roster.Entry(this);
    final Cancellation cancellation = new Cancellation();

    /** What ended it. The thread that settles it writes this before {@link #publish}. */
    @Nullable
    Throwable thrown;

    Child(Scope scope) {
        this.scope = scope;
    }

    /** One without a result. */
    static Child of(Scope scope, Go.Body body) {
        Objects.requireNonNull(body, "body");
        return new Child(scope) {
            @Override
            void work() throws Exception {
                body.run();
            }

            @Override
            public Object body() {
                return body;
            }
        };
    }

    abstract void work() throws Exception;

    /** Whether its future takes the failure, so that a scope which carries on need not see to it. */
    boolean hasFuture() {
        return false;
    }

    /** Whether it was cancelled by itself, apart from its scope. */
    boolean isCancelled() {
        return false;
    }

    /** Called after the scope has heard of the end, and before it stops waiting. */
    void publish(boolean byCancellation) {}

    /** If it cannot start, that is its failure, and its turn passes on. */
    final void start() {
        for (Child child = this; child != null; child = scope.roster.finished(child)) {
            try {
                Go.spawn(child);
                return;
            } catch (RuntimeException | OutOfMemoryError e) {
                child.thrown = e;
                child.settle();
            }
        }
    }

    @Override
    protected final void run() {
        try {
            Bindings.run(scope.bindings, this::runInScope);
        } catch (OutOfMemoryError e) {
            thrown = e;
        }
        cancellation.exit();
        try {
            settle();
        } finally {
            Child next = scope.roster.finished(this);
            if (next != null) next.start();
        }
    }

    private void runInScope() {
        try {
            new Ambient(cancellation, scope).enter();
            if (scope.isCancelled()) cancellation.cancel();
            work();
        } catch (Throwable e) {
            thrown = e;
        }
    }

    private void settle() {
        Throwable failure = thrown;
        boolean byCancellation = false;
        try {
            Throwable cause = scope.noteCutShort();
            byCancellation = failure != null && (cause != null || isCancelled()) && isEcho(failure, cause);
            if (failure != null && !byCancellation) scope.failed(failure, hasFuture());
        } catch (OutOfMemoryError _) {
            // Only isEcho allocates, and only to copy suppressed exceptions, which make this a failure.
            scope.failed(Objects.requireNonNull(failure), hasFuture());
        } finally {
            publish(byCancellation);
        }
    }

    /** Whether a cancelled goroutine's exception tells nothing more than that it was cancelled. */
    private static boolean isEcho(Throwable thrown, @Nullable Throwable cause) {
        Throwable link = thrown;
        for (int depth = 0; link != null && depth < DEEPEST_CAUSE; depth++, link = link.getCause()) {
            if (link == cause) return true;
            if (link.getSuppressed().length > 0) return false; // its clean-up failed too
            if (link instanceof InterruptedException
                    || link instanceof CancellationException
                    || link instanceof ChannelClosedException
                    || link instanceof InterruptedIOException
                    || link instanceof ClosedChannelException
                    || link instanceof SocketException) {
                return true;
            }
        }
        return false;
    }
}
