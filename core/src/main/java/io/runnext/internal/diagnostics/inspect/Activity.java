package io.runnext.internal.diagnostics.inspect;

import io.runnext.internal.jdk.ThreadWaits;
import io.runnext.internal.jdk.ThreadWaits.Kind;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.GoroutineState;
import io.runnext.internal.scheduler.WaitReason;

/** What a goroutine is doing, as far as can be told without its stack. */
public final class Activity {
    /** The reasons for waits in the JDK's own code. A stack can refine the last two. */
    public static final String MONITOR = "monitor enter";

    static final String PARK = "park";
    static final String TIMED_PARK = "timed park";

    private Activity() {}

    /** Unlike the fiber's own answer, this sees a pinned wait in the JDK, and never says "preempted". */
    public static GoroutineState state(Fiber fiber) {
        GoroutineState state = fiber.state();
        return switch (state) {
            case PREEMPTED -> GoroutineState.RUNNABLE;
            case RUNNING, SYSCALL -> ThreadWaits.kind(fiber.thread()) == Kind.NONE ? state : GoroutineState.WAITING;
            default -> state;
        };
    }

    /** Why a waiting goroutine waits. */
    public static String reason(Fiber fiber) {
        WaitReason own = fiber.waitReason();
        if (own != WaitReason.NONE) return own.label();
        return switch (ThreadWaits.kind(fiber.thread())) {
            case MONITOR -> MONITOR;
            case TIMED -> TIMED_PARK;
            default -> PARK;
        };
    }

    /** Whether only another thread can end its wait: no timer and no socket will. */
    static boolean waitsIndefinitely(Fiber fiber) {
        Kind kind = ThreadWaits.kind(fiber.thread());
        return (kind == Kind.UNTIMED || kind == Kind.MONITOR)
                && !fiber.hasDeadline()
                && fiber.waitReason() != WaitReason.IO
                && fiber.waitReason() != WaitReason.SLEEP;
    }
}
