package io.runnext.internal.trace;

import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.WaitReason;
import java.util.concurrent.locks.LockSupport;

/**
 * Numbers the reasons to wait. Go's tools sort waits into profiles by the words {@code network}, {@code chan},
 * {@code select} and {@code sync}, so the texts keep those.
 */
final class Reasons {
    private static final WaitReason[] OURS = WaitReason.values();
    private static final int MONITOR = OURS.length;
    private static final int JDK_LOCK = MONITOR + 1;
    private static final int PARK = MONITOR + 2;
    private static final String[] TEXTS = new String[PARK + 1];

    static {
        for (WaitReason reason : OURS) {
            TEXTS[numberOf(reason)] = switch (reason) {
                case IO -> "network";
                case JOIN -> "sync: join";
                default -> reason.label();
            };
        }
        TEXTS[MONITOR] = "sync: monitor";
        TEXTS[JDK_LOCK] = "sync: java.util.concurrent";
        TEXTS[PARK] = "park";
    }

    private Reasons() {}

    /** Why a fiber has stopped. Takes no lock; if the fiber has been woken already, the answer may be just "park". */
    static int numberFor(Fiber fiber) {
        WaitReason reason = fiber.waitReason();
        if (reason != WaitReason.NONE) return numberOf(reason);
        Thread thread = fiber.thread();
        if (LockSupport.getBlocker(thread) != null) return JDK_LOCK;
        if (VirtualThreads.waitsAtMonitor(thread)) return MONITOR;
        return VirtualThreads.isParkedWithTimeout(thread) ? numberOf(WaitReason.SLEEP) : PARK;
    }

    static String text(int number) {
        return TEXTS[number];
    }

    @SuppressWarnings("EnumOrdinal") // only ever an index into TEXTS
    private static int numberOf(WaitReason reason) {
        return reason.ordinal();
    }
}
