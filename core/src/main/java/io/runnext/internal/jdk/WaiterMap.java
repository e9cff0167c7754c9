package io.runnext.internal.jdk;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a JDK poller's map from descriptor to waiting thread, which costs a node and two locks per wait. An
 * entry starts in an array, and moves to the JDK's map only if the JDK's poller gets the wait.
 */
final class WaiterMap extends AbstractMap<Integer, Thread> implements IntPredicate {
    /** Higher descriptors go straight to the JDK's map. */
    private static final int TABLE_SIZE = 1 << 16;

    private final int poller;
    private final int pollers;
    private final IntPredicate begin;
    private final AtomicReferenceArray<@Nullable Thread> fast;
    private final Map<Integer, Thread> shared;

    /** The pollers of one direction share the array, and each has every so many of its descriptors. */
    WaiterMap(
            AtomicReferenceArray<@Nullable Thread> fast,
            int poller,
            int pollers,
            Map<Integer, Thread> shared,
            IntPredicate begin) {
        this.poller = poller;
        this.pollers = pollers;
        this.begin = begin;
        this.fast = fast;
        this.shared = shared;
    }

    static AtomicReferenceArray<@Nullable Thread> newTable() {
        return new AtomicReferenceArray<>(TABLE_SIZE);
    }

    @Override
    public @Nullable Thread put(Integer descriptor, Thread thread) {
        return descriptor < fast.length() ? fast.getAndSet(descriptor, thread) : shared.put(descriptor, thread);
    }

    @Override
    public @Nullable Thread remove(Object key) {
        int descriptor = (Integer) key;
        Thread thread = descriptor < fast.length() ? fast.getAndSet(descriptor, null) : null;
        return thread != null ? thread : shared.remove(key);
    }

    /** Offers the caller's wait to our poller. If it declines, the entry moves, and is never in neither place. */
    @Override
    public boolean test(int descriptor) {
        if (begin.test(descriptor)) return true;
        if (descriptor < fast.length()) {
            shared.put(descriptor, Thread.currentThread());
            fast.set(descriptor, null);
        }
        return false;
    }

    /** A snapshot, from which the JDK's diagnostics count this poller's waits. */
    @Override
    public Set<Entry<Integer, Thread>> entrySet() {
        var entries = new HashMap<>(shared);
        for (int descriptor = poller; descriptor < fast.length(); descriptor += pollers) {
            Thread thread = fast.get(descriptor);
            if (thread != null) entries.put(descriptor, thread);
        }
        return entries.entrySet();
    }
}
