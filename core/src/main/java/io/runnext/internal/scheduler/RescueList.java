package io.runnext.internal.scheduler;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Runnable fibers that could not be queued for want of memory, until sysmon queues them. Adding allocates nothing.
 *
 * <p>The list is linked through the fibers, and its last one points at itself, so a link also means "listed". The lock
 * guards the links.
 */
final class RescueList {
    private final SpinLock lock = new SpinLock();
    private volatile @Nullable Fiber first;

    boolean isEmpty() {
        return first == null;
    }

    void add(Fiber fiber) {
        lock.lock();
        if (fiber.nextRescued == null) {
            fiber.nextRescued = first == null ? fiber : first;
            first = fiber;
        }
        lock.unlock();
    }

    @Nullable
    Fiber poll() {
        if (first == null) return null;
        lock.lock();
        Fiber fiber = first;
        if (fiber != null) {
            first = fiber.nextRescued == fiber ? null : fiber.nextRescued;
            fiber.nextRescued = null;
        }
        lock.unlock();
        return fiber;
    }
}
