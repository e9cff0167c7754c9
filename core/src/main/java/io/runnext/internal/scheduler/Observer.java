package io.runnext.internal.scheduler;

/**
 * Hears what a scheduler does, for traces and profiles. A scheduler without one pays a load and a branch per event.
 *
 * <p>Unless a method says otherwise it may be called on a scheduler thread or in a pinned goroutine, so it must not
 * throw, block, enter a monitor or load a class. Events of one machine come in order. A fiber may be woken, and resume
 * elsewhere, before its old machine reports {@link #stopped}; and while somebody takes its stack trace, it may be
 * reported as resuming and stopping without having run.
 */
public interface Observer {
    /** How a run ended. */
    enum Stop {
        BLOCKED,
        /** It is runnable: it yielded, or was woken before it had finished parking. */
        YIELDED,
        PREEMPTED,
        /** A thread from the {@code Thread} API has ended. */
        ENDED,
        /** A worker left its carrier with no goroutine. */
        IDLE
    }

    /** On the creator, before the task is queued: a goroutine from {@code go}, or a thread's fiber. */
    default void created(Task task) {}

    /** On the worker, as it starts a goroutine. */
    default void starting(Machine machine, Fiber worker, Goroutine goroutine) {}

    /** On the worker, when its goroutine has ended, with the name that it had given its thread. */
    default void finished(Machine machine, Fiber worker, String name) {}

    /** On the carrier, before it mounts a fiber from a queue. */
    default void resuming(Machine machine, Fiber fiber) {}

    /** On the carrier, after a fiber has left it. */
    default void stopped(Machine machine, Fiber fiber, Stop how) {}

    /** On the waker, which may be any thread, before the fiber is queued. */
    default void woken(Fiber fiber) {}

    /** On the goroutine, with no lock held, before it waits in one of runnext's primitives or for a socket. */
    default void waitBegins(Fiber fiber, WaitReason reason) {}

    /** On the goroutine, with no lock held, after such a wait other than for a socket. */
    default void waitEnded(Fiber fiber, WaitReason reason) {}

    /** On the goroutine, before it releases its processor for a blocking call. */
    default void blockingBegins(Machine machine) {}

    /** On the machine or its goroutine. This and the next three are called under the processor table's lock. */
    default void processorAcquired(Machine machine, Processor processor) {}

    default void processorReleased(Machine machine, Processor processor) {}

    /** On sysmon or whoever resizes. The machine runs on, and does not know yet. */
    default void processorRevoked(Machine machine, Processor processor) {}

    default void resized(int processors) {}
}
