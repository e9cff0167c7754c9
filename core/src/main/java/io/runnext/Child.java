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

/** A goroutine of a {@link Scope}. */
abstract class Child extends Goroutine {
    /** A chain of causes can be circular. */
    private static final int DEEPEST_CAUSE = 32;

    final Scope scope;
    final Roster.Entry entry = new Roster.Entry(this);
    final Cancellation cancellation = new Cancellation();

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
    void publish(@Nullable Throwable thrown, boolean byCancellation) {}

    final void start() {
        try {
            Go.spawn(this);
        } catch (RuntimeException | OutOfMemoryError e) {
            end(e);
        }
    }

    @Override
    protected final void run() {
        Bindings.run(scope.bindings, this::runInScope);
    }

    private void runInScope() {
        Throwable thrown = null;
        try {
            new Ambient(cancellation, scope).enter();
            if (scope.isCancelled()) cancellation.cancel();
            work();
        } catch (Throwable e) {
            thrown = e;
        }
        cancellation.exit();
        end(thrown);
    }

    private void end(@Nullable Throwable thrown) {
        boolean byCancellation = false;
        try {
            Throwable cause = scope.noteCutShort();
            byCancellation = thrown != null && (cause != null || isCancelled()) && isEcho(thrown, cause);
            if (thrown != null && !byCancellation) scope.failed(thrown, hasFuture());
        } finally {
            try {
                publish(thrown, byCancellation);
            } finally {
                scope.roster.finished(this);
            }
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
