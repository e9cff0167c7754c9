package io.runnext;

import io.runnext.internal.channel.Conduit;
import io.runnext.internal.jdk.Bindings;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A group of goroutines that are waited for and cancelled together: Go's {@code context} and {@code errgroup} in one.
 *
 * {@snippet :
 * try (Scope scope = Scope.withTimeout(Duration.ofSeconds(2))) {
 *     Future<User> user = scope.fork(() -> findUser(id));
 *     scope.go(() -> audit(id));
 *     scope.join();
 *     return user.resultNow();
 * }
 * }
 *
 * <p>Cancelling a scope interrupts each of its goroutines once, and cancels the scopes nested in it. It does not
 * interrupt the thread that opened it, which learns of it from {@link #join} or {@link #onCancel}. A scope nests in the
 * one that is {@link #current} when it opens. Its goroutines see the {@link ScopedValue} bindings of that moment. Any
 * thread may use a scope.
 */
public final class Scope implements AutoCloseable {
    final Object bindings = Bindings.capture();
    final Roster roster;

    /** The scope that was current before this one. */
    final @Nullable Scope outer;

    /** The scope that cancels this one: the outer one, unless this is detached. */
    private final @Nullable Scope parent;

    private final Roster.Entry entry = new Roster.Entry(this);
    private final boolean carriesOn;
    private final @Nullable Instant deadline;

    /**
     * Closed, with the cause, by the first cancel. That then reads the roster, while a newcomer joins the roster and
     * then reads this, so one of them passes the cancellation on.
     */
    private final Conduit done = new Conduit(0);

    private final Failures failures = new Failures();

    /** The first failure that no caller has been given, for close to throw. */
    private final AtomicReference<@Nullable Throwable> unreported = new AtomicReference<>();

    private volatile @Nullable Alarm alarm;

    private Scope(Builder options, @Nullable Scope outer, @Nullable Instant ownDeadline) {
        this.roster = new Roster(options.limit);
        this.carriesOn = options.carriesOn;
        this.outer = outer;
        this.parent = options.detached ? null : outer;
        this.deadline = earlier(parent == null ? null : parent.deadline, ownDeadline);
    }

    /** Opens a scope with no deadline of its own and no limit. */
    public static Scope open() {
        return builder().open();
    }

    /** Opens a scope that is cancelled after the duration, with a {@link TimeoutException} as the cause. */
    public static Scope withTimeout(Duration timeout) {
        return builder().timeout(timeout).open();
    }

    /** Opens a scope that is cancelled at the instant on {@link Go#clock}, with a {@link TimeoutException}. */
    public static Scope withDeadline(Instant deadline) {
        return builder().deadline(deadline).open();
    }

    /** Opens a scope with a {@linkplain Builder#limit limit}. */
    public static Scope withLimit(int limit) {
        return builder().limit(limit).open();
    }

    /** Describes a scope with several options. */
    public static Builder builder() {
        return new Builder();
    }

    /** The innermost open scope that the caller has opened, or else the one that started the caller. */
    public static Optional<Scope> current() {
        return Optional.ofNullable(Ambient.current().innermost());
    }

    /**
     * Runs the body in a new goroutine, first waiting for the limit to allow it. In a cancelled scope the body still
     * runs, interrupted from the start, so that its {@code finally} blocks can be relied on.
     *
     * @throws UncheckedInterruptedException if the caller is interrupted while it waits; the body then never runs
     * @throws IllegalStateException if the scope is closed
     */
    public void go(Go.Body body) {
        submit(Child.of(this, body));
    }

    /** Like {@link #go}, but returns false instead of waiting for the limit. */
    public boolean tryGo(Go.Body body) {
        Go.enter();
        return roster.trySubmit(Child.of(this, body));
    }

    /**
     * Like {@link #go}, with a result. {@link Go#onComplete} makes a select case of the future. Cancelling the future
     * affects that goroutine alone.
     */
    public <T extends @Nullable Object> Future<T> fork(Callable<? extends T> task) {
        var fork = new Fork<T>(this, task);
        submit(fork);
        return fork;
    }

    /**
     * Waits for all goroutines, and then throws the first failure as it is, with later ones suppressed. If cancellation
     * cut a goroutine short, its cause counts as a failure; the exceptions that the interrupts lead to do not.
     *
     * @throws TimeoutException if the deadline came first
     * @throws CancellationException if {@link #cancel()} came first
     * @throws InterruptedException if the caller is interrupted
     * @throws IllegalStateException if the caller is one of the goroutines that it would wait for
     */
    public void join() throws Exception {
        Scope own = Ambient.current().owner;
        if (own == this) throw new IllegalStateException("a goroutine cannot join its own scope");
        roster.awaitGoroutines();
        Throwable failure = failures.first();
        if (failure == null) return;
        unreported.set(null);
        reported(failure);
        throw Failures.<Exception>rethrow(failure);
    }

    /** Cancels the scope, with a {@link CancellationException} as the cause. */
    public void cancel() {
        if (!isCancelled()) cancel(new CancellationException("the scope was cancelled"));
    }

    /** Cancels the scope without waiting for it. Only the first cause counts. */
    public void cancel(Throwable cause) {
        spread(Objects.requireNonNull(cause, "cause"));
    }

    /** Whether the scope has been cancelled: by a call, a failure, its deadline, an outer scope or closing. */
    public boolean isCancelled() {
        return done.isClosed();
    }

    /** Why the scope was cancelled; empty until then. */
    public Optional<Throwable> cause() {
        Throwable cause = peekCause();
        reported(cause);
        return Optional.ofNullable(cause);
    }

    /** The earliest deadline of this scope and those that it nests in. */
    public Optional<Instant> deadline() {
        return Optional.ofNullable(deadline);
    }

    /** A select case that is ready once the scope is cancelled. Its handler gets the cause. */
    public <R extends @Nullable Object, X extends Exception> Case<R, X> onCancel(
            Handler<? super Throwable, ? extends R, X> handler) {
        Objects.requireNonNull(handler, "handler");
        return Case.<R, X>closing(done, () -> handler.apply(cause().orElseThrow()));
    }

    /** Like {@link #onCancel}, without a result. */
    public <X extends Exception> Case<@Nullable Void, X> onCancelDo(VoidHandler<? super Throwable, X> handler) {
        return this.<@Nullable Void, X>onCancel(Case.<Throwable, X>returningNull(handler));
    }

    /**
     * Cancels the scope, and waits until its goroutines and those of nested scopes have ended. An interrupt does not
     * end the wait, and stays pending. Closing again does nothing.
     *
     * @throws CompletionException with a goroutine's failure as its cause, if no caller has been given that
     * @throws IllegalStateException if the caller is one of the goroutines that it would wait for
     */
    @Override
    public void close() {
        Ambient ambient = Ambient.current();
        for (Scope own = ambient.owner; own != null; own = own.parent) {
            if (own == this) throw new IllegalStateException("a goroutine cannot close its own scope");
        }
        Throwable failure;
        try {
            failure = finish();
        } catch (OutOfMemoryError | StackOverflowError e) {
            ambient.abandon(this);
            throw e;
        }
        ambient.innermost();
        if (failure != null) throw new CompletionException(failure);
    }

    boolean isClosed() {
        return roster.isClosed();
    }

    @Nullable
    Throwable peekCause() {
        return done.closeCause();
    }

    /** A goroutine is ending. Returns the cause if the scope is cancelled, which join will then throw. */
    @Nullable
    Throwable noteCutShort() {
        Throwable cause = peekCause();
        if (cause != null) failures.add(cause);
        return cause;
    }

    void failed(Throwable failure, boolean hasFuture) {
        failures.add(failure);
        if (!(carriesOn && hasFuture)) unreported.compareAndSet(null, failure);
        if (!carriesOn) spread(Objects.requireNonNull(failures.first()));
    }

    /** A caller has been given the failure, which may be that of an outer scope. */
    void reported(@Nullable Throwable failure) {
        for (Scope scope = this; scope != null; scope = scope.parent) scope.unreported.compareAndSet(failure, null);
    }

    /** Cancels this scope and those inside it. It needs no memory, since a full heap is one reason to cancel. */
    private void spread(Throwable cause) {
        Go.enter();
        for (Scope scope = done.close(cause) ? this : null; scope != null; ) {
            Object subject = scope.roster.nextToCancel();
            if (subject == null) scope = scope == this ? null : scope.parent;
            else if (!(subject instanceof Scope nested)) ((Child) subject).cancellation.cancel();
            else if (nested.done.close(cause)) scope = nested;
        }
    }

    private void submit(Child child) {
        Go.enter();
        if (roster.trySubmit(child)) return;
        try {
            roster.submit(child, Ambient.current().owner == this);
        } catch (InterruptedException e) {
            throw UncheckedInterruptedException.keepingFlag(e);
        }
    }

    private void begin(@Nullable Duration timeLeft) {
        if (parent != null) {
            parent.roster.add(entry);
            Throwable inherited = parent.peekCause();
            if (inherited != null) cancel(inherited);
        }
        if (timeLeft == null || isCancelled()) return;
        if (timeLeft.isPositive()) alarm = Alarm.afterFunc(timeLeft, this::expire);
        else expire();
    }

    private void expire() {
        try {
            cancel(new TimeoutException("the scope's deadline has passed"));
        } catch (OutOfMemoryError e) {
            spread(e);
        }
    }

    /** Returns the failure that nobody has been given. */
    private @Nullable Throwable finish() {
        try {
            if (!isCancelled()) cancel(new Closed());
        } catch (OutOfMemoryError e) {
            spread(e);
        }
        Alarm pending = alarm;
        if (pending != null) pending.stop();
        boolean interrupted = false;
        try {
            while (!roster.tryClose()) {
                try {
                    roster.awaitGoroutines();
                    finishNested();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
        if (parent != null) parent.roster.remove(entry);
        return unreported.getAndSet(null);
    }

    /** Scopes that were opened inside this one and left open. */
    private void finishNested() {
        for (Object subject : roster.snapshot()) {
            if (subject instanceof Scope nested) unreported.compareAndSet(null, nested.finish());
        }
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }

    /** Every close makes one, so it has no stack trace. */
    private static final class Closed extends CancellationException {
        Closed() {
            super("the scope was closed");
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }

    /** The options of a new scope. */
    public static final class Builder {
        private int limit = Roster.UNLIMITED;
        private @Nullable Duration timeout;
        private @Nullable Instant deadline;
        private boolean carriesOn;
        private boolean detached;

        private Builder() {}

        /**
         * Lets at most this many goroutines run at once; a submitter waits for its turn. The scope's own goroutines
         * wait too, until all of them would: from then on what they submit is queued, so recursion cannot deadlock.
         */
        public Builder limit(int count) {
            if (count < 1) throw new IllegalArgumentException("a scope's limit must be 1 or more, not " + count);
            limit = count;
            return this;
        }

        /** See {@link Scope#withTimeout}. The time starts when the scope opens. */
        public Builder timeout(Duration duration) {
            timeout = Objects.requireNonNull(duration, "timeout");
            return this;
        }

        /** See {@link Scope#withDeadline}. With a timeout as well, the earlier counts. */
        public Builder deadline(Instant instant) {
            deadline = Objects.requireNonNull(instant, "deadline");
            return this;
        }

        /** Lets the other goroutines go on when one fails. {@link Scope#join} still throws the first failure. */
        public Builder carryOn() {
            carriesOn = true;
            return this;
        }

        /** Frees the scope from the cancellation and the deadline of the current one: Go's {@code WithoutCancel}. */
        public Builder detached() {
            detached = true;
            return this;
        }

        /** Opens the scope, which is the caller's current one until it is closed. */
        public Scope open() {
            Go.enter();
            Instant own = null;
            Duration timeLeft = null;
            if (timeout != null || deadline != null) {
                Instant now = Go.clock().instant();
                own = earlier(deadline, timeout == null ? null : now.plusNanos(TimeUnit.NANOSECONDS.convert(timeout)));
                timeLeft = Duration.between(now, Objects.requireNonNull(own));
            }
            Ambient ambient = Ambient.current();
            var scope = new Scope(this, ambient.innermost(), own);
            try {
                scope.begin(timeLeft);
            } catch (OutOfMemoryError e) {
                scope.finish();
                throw e;
            }
            ambient.opened(scope);
            return scope;
        }
    }
}
