package io.runnext.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * Goroutines that have used up a slice, oldest first and each at most once.
 *
 * <p>The JDK submits a woken thread again whenever somebody takes its stack trace. The spare entry of a goroutine that
 * blocks is soon dropped. A hog is always runnable, so each of its entries would go round for ever and earn it one more
 * share.
 *
 * <p><b>Ordering.</b> A pusher has made the thread runnable and then reads {@code amongHogs}. A taker clears that and
 * then reads the thread's state. So if the pusher leaves it to the older entry, that entry runs it.
 */
final class HogQueue {
    private final GlobalQueue queue = new GlobalQueue();

    int size() {
        return queue.size();
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    /** If it runs out of memory, the caller must queue the fiber elsewhere. */
    void push(Fiber fiber) {
        if (fiber.amongHogs) return;
        fiber.amongHogs = true;
        try {
            queue.push(fiber);
        } catch (OutOfMemoryError e) {
            fiber.amongHogs = false;
            throw e;
        }
    }

    @Nullable
    Fiber poll() {
        Fiber fiber = (Fiber) queue.poll();
        if (fiber != null) fiber.amongHogs = false;
        return fiber;
    }
}
