package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.ThreadListing;
import io.runnext.internal.jdk.VirtualThreads;
import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Idle {@link Worker}s: a small cache on each processor, and one bounded stack that the caches spill to and fill from.
 *
 * <p><b>Ownership.</b> A processor's owner uses its cache. The lock guards the shared stack; its size is also read
 * racily, as a hint.
 */
final class WorkerPool {
    private static final int CACHED = 64;

    /** More costs more than it saves: the workers that stay longest are the oldest, with large interpreted frames. */
    private static final int SHARED = 1024;

    /** A bounded stack of workers. */
    static final class Cache {
        private final @Nullable Fiber[] workers;
        private int size;

        Cache() {
            this(CACHED);
        }

        private Cache(int capacity) {
            workers = new Fiber[capacity];
        }

        int size() {
            return size;
        }

        private boolean isFull() {
            return size == workers.length;
        }

        private void push(Fiber worker) {
            workers[size++] = worker;
        }

        private @Nullable Fiber pop() {
            if (size == 0) return null;
            Fiber worker = workers[--size];
            workers[size] = null;
            return worker;
        }
    }

    private final SchedulerCore scheduler;
    private final ThreadListing listing;
    private final SpinLock lock = new SpinLock();
    private final Cache shared = new Cache(SHARED);

    WorkerPool(SchedulerCore scheduler) {
        this.scheduler = scheduler;
        this.listing = new ThreadListing(
                scheduler.name(),
                () -> scheduler.fibers.snapshot().stream()
                        .filter(fiber -> fiber.worker && fiber.id != 0)
                        .map(Fiber::thread));
    }

    @Nullable
    Fiber take(Cache cache) {
        if (cache.size == 0 && shared.size > 0) {
            lock.lock();
            for (Fiber worker; cache.size < CACHED / 2 && (worker = shared.pop()) != null; ) cache.push(worker);
            lock.unlock();
        }
        return cache.pop();
    }

    /** A new worker, started and ready for the calling machine to mount. */
    Fiber create(Machine machine) {
        Thread thread = VirtualThreads.create(scheduler.pool, false, Worker.BODY);
        var worker = new Fiber(thread, scheduler, true);
        scheduler.fibers.add(worker, machine.id);
        machine.running = worker; // so that the machine takes it back from the JDK instead of queueing it
        listing.start(thread);
        return worker;
    }

    /** Whether one more idle worker is likely to fit. */
    boolean hasRoom(@Nullable Cache cache) {
        return (cache != null && !cache.isFull()) || shared.size < SHARED - CACHED;
    }

    void put(Fiber worker, @Nullable Cache cache) {
        if (cache == null) {
            share(worker);
            return;
        }
        if (cache.isFull()) spill(cache, CACHED / 2);
        cache.push(worker);
    }

    /** Empties the cache of a processor that is gone. */
    void takeOver(Cache cache) {
        spill(cache, 0);
    }

    /** Ends the idle workers of a scheduler that has ended, on the calling machine. */
    void dismissAll(Machine machine) {
        while (true) {
            lock.lock();
            Fiber worker = shared.pop();
            lock.unlock();
            if (worker == null) return;
            machine.mount(worker);
        }
    }

    void close() {
        listing.close();
    }

    private void spill(Cache cache, int keep) {
        lock.lock();
        for (Fiber worker; cache.size > keep && (worker = cache.pop()) != null; ) shareLocked(worker);
        lock.unlock();
    }

    private void share(Fiber worker) {
        lock.lock();
        shareLocked(worker);
        lock.unlock();
    }

    private void shareLocked(Fiber worker) {
        if (shared.isFull()) scheduler.rescued.add(worker); // it will be resumed with nothing in hand, and end
        else shared.push(worker);
    }
}
