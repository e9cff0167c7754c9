package io.runnext;

import io.runnext.internal.scheduler.Cancellation;
import io.runnext.internal.scheduler.Goroutine;
import io.runnext.internal.scheduler.WaitReason;
import io.runnext.internal.scheduler.Waiter;
import org.jspecify.annotations.Nullable;

/** A goroutine whose creator waits for its result. Waking the creator publishes the plain fields. */
final class Joinable<R extends @Nullable Object, X extends Exception> extends Goroutine {
    private static final int ENDED = 1;

    private final Action<? extends R, X> action;
    private final Waiter creator = new Waiter(null);
    private final Cancellation cancellation = new Cancellation();
    private final Ambient ambient = Ambient.current().delegate(cancellation);
    private @Nullable Throwable failure;

    Joinable(Action<? extends R, X> action) {
        this.action = action;
    }

    @Override
    protected void run() {
        try {
            ambient.enter();
            creator.value = action.call();
        } catch (Throwable thrown) {
            failure = thrown;
        } finally {
            cancellation.exit();
            creator.wake(ENDED);
        }
    }

    @Override
    public Object body() {
        return action;
    }

    /** Passes an interrupt on to the goroutine, and waits for its end in any case. */
    @SuppressWarnings({"unchecked", "NullAway"}) // the action's type says what it returns and throws
    R join() throws X, InterruptedException {
        boolean interrupted = creator.await(WaitReason.JOIN) == Waiter.WAITING;
        if (interrupted) {
            cancellation.cancel();
            creator.awaitUninterruptibly(WaitReason.JOIN);
        }
        if (failure == null) return (R) creator.value;
        if (interrupted && failure instanceof InterruptedException) Thread.interrupted();
        throw Failures.<X>rethrow(failure);
    }
}
