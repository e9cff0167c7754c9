package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.Stacks;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One goroutine as it was seen. It keeps neither the thread nor its objects reachable.
 *
 * @param reason empty unless it waits
 * @param waitedNanos zero unless it waits off its carrier
 * @param pinned whether it waits on its carrier
 */
public record Sighting(
        long id,
        long creatorId,
        String name,
        GoroutineState state,
        String reason,
        long waitedNanos,
        boolean pinned,
        List<StackTraceElement> stack) {

    /** Go's word for the state, or the reason for the wait. */
    public String status() {
        if (state != GoroutineState.WAITING) return state.name().toLowerCase(Locale.ROOT);
        return pinned ? reason + ", pinned" : reason;
    }

    /** Takes sightings. Equal stacks share one list, so a million goroutines need little memory. Not thread-safe. */
    public static final class Camera {
        /** A goroutine that changes state this often while we look is shown as last seen. */
        private static final int ATTEMPTS = 3;

        private final Map<List<StackTraceElement>, List<StackTraceElement>> stacks = new HashMap<>();

        /** Returns null if the goroutine has ended. */
        public @Nullable Sighting take(Fiber fiber) {
            long id = fiber.id();
            for (int attempt = 1; ; attempt++) {
                GoroutineState state = Activity.state(fiber);
                long stoppedAt = fiber.stoppedAt();
                if (state == GoroutineState.DEAD) return null;
                Sighting seen = describe(fiber, id, state, stoppedAt);
                if (fiber.id() != id) return null;
                if (attempt == ATTEMPTS || (Activity.state(fiber) == state && fiber.stoppedAt() == stoppedAt)) {
                    return seen;
                }
            }
        }

        private Sighting describe(Fiber fiber, long id, GoroutineState state, long stoppedAt) {
            Thread thread = fiber.thread();
            boolean waits = state == GoroutineState.WAITING;
            boolean pinned = waits && VirtualThreads.carrier(thread) != null;
            String reason = waits ? Activity.reason(fiber) : "";
            List<StackTraceElement> stack = stacks.computeIfAbsent(Frames.trim(Stacks.of(thread)), same -> same);
            if (reason.equals(Activity.PARK) || reason.equals(Activity.TIMED_PARK)) {
                reason = Frames.waitingCall(stack, reason);
            }
            long waited = waits && !pinned ? Math.max(fiber.scheduler().now() - stoppedAt, 0) : 0;
            return new Sighting(id, fiber.parentId(), thread.getName(), state, reason, waited, pinned, stack);
        }
    }
}
