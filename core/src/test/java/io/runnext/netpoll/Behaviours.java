package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A group of behaviours that hold in every {@link Setting}. Each runs on a virtual thread of that setting. */
abstract class Behaviours {
    static final int BRIEF_MILLIS = 30;

    /** Marks a behaviour. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Behaviour {}

    /** Makes the setting's threads. {@link BehaviourRunner} sets it before the behaviour's thread starts. */
    ThreadFactory threads;

    final <T> Task<T> start(Callable<T> call) {
        return Task.start(threads, call);
    }

    /** Starts a call, and returns once it waits. */
    final <T> Task<T> waiting(Callable<T> call) {
        return start(call).parked();
    }

    final Task<Void> waitingDo(Task.Action action) {
        return waiting(action.callable());
    }

    /** Checks that a waiting call fails in the given way once something else has happened. */
    final void assertEndedBy(Task.Action event, Callable<?> call, Class<? extends Exception> failure) throws Exception {
        Task<?> task = waiting(call);
        event.run();
        assertThatThrownBy(task::join).isInstanceOf(failure);
    }

    /** Checks that an interrupt makes a waiting I/O call fail in the given way, and leaves the flag set. */
    final void assertInterruptible(ThrowingCallable call, Class<? extends Exception> failure) throws Exception {
        Task<Boolean> task = waiting(() -> {
            assertThatThrownBy(call).isInstanceOf(failure);
            return Thread.interrupted();
        });
        task.thread().interrupt();
        assertThat(task.join()).as("interrupt flag").isTrue();
    }

    /** Checks that an action with a time-out of {@link #BRIEF_MILLIS} does not end early. */
    static void assertTakesItsTime(Task.Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(BRIEF_MILLIS));
    }
}
