package io.runnext;

import io.runnext.internal.diagnostics.inspect.Sighting;
import java.time.Duration;
import java.util.List;

/**
 * One goroutine as {@link Diagnostics} saw it.
 *
 * @param id its number, as in dumps and traces; not its thread's id
 * @param creatorId the number of the goroutine that started it, or zero if another kind of thread did
 * @param name its thread's name, which is usually empty
 * @param state what it was doing
 * @param waitReason why it waited, such as {@code chan receive} or {@code ReentrantLock.lock}; empty if it did not
 * @param waited about how long it had waited; zero if it did not, or was pinned to its carrier
 * @param stack its frames, innermost first, without the scheduler's own
 */
public record GoroutineInfo(
        long id,
        long creatorId,
        String name,
        State state,
        String waitReason,
        Duration waited,
        List<StackTraceElement> stack) {

    /** What a goroutine is doing. */
    public enum State {
        /** It has a processor. */
        RUNNING,
        /** It waits only for a processor. */
        RUNNABLE,
        /** It waits for another goroutine, a timer or a socket. */
        WAITING,
        /** It has a thread and no processor: it is in a blocking call, or computes after a retake. */
        SYSCALL
    }

    static GoroutineInfo of(Sighting seen) {
        return new GoroutineInfo(
                seen.id(),
                seen.creatorId(),
                seen.name(),
                State.valueOf(seen.state().name()),
                seen.reason(),
                Duration.ofNanos(seen.waitedNanos()),
                seen.stack());
    }
}
