package io.runnext.internal.preempt;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Every poll site of the JVM, in a hash table of fixed size. A site is known by what a stack trace shows, a class's
 * name and a method's name, and by its loop's depth. So the table refers to no class or loader, and a frame that still
 * runs a redefined method's old code shares its sites with the new code.
 *
 * <p>Overloads share sites, and so do unrelated loops once the table is crowded. Arming one then arms the other, which
 * costs that loop some speed and nothing else.
 *
 * <p><b>Ordering.</b> Any thread fills an empty slot, by CAS, and no slot changes again. That happens before the JVM
 * defines the class that names the slot, so a poll reads it plainly.
 */
final class Sites {
    /** As many as the operand of {@code sipush} can tell apart. */
    private static final int CAPACITY = 1 << 16;

    private static final int PROBES = 16;
    /** Loops nested deeper than this share the last depth's site. */
    private static final int DEPTHS = 6;

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Site[].class);

    private final Site[] slots = new Site[CAPACITY];
    private final Class<?> hook;
    private final String hookInternalName;

    /** Defines the hook under the given name, which must be new and in {@code java.lang}. */
    Sites(String hookName, AtomicInteger demand, MethodHandle poll) throws ReflectiveOperationException {
        hook = PollHook.define(hookName, slots, demand, poll, site -> slots[site].countYield());
        hookInternalName = hookName.replace('.', '/');
        PollHook.link(hook, register(hookName, PollHook.METHOD_NAME, 0, false));
    }

    String hookInternalName() {
        return hookInternalName;
    }

    /** Whether the loader's classes can call the hook. Asking also spares their first poll a call to the loader. */
    boolean isHookVisibleTo(ClassLoader loader) {
        try {
            return Class.forName(hook.getName(), false, loader) == hook;
        } catch (ClassNotFoundException hidden) {
            return false;
        }
    }

    /** Returns the number that the polls at this depth of this method pass to the hook. */
    int register(String className, String methodName, int depth, boolean innermost) {
        long key = key(className, methodName, Math.min(depth, DEPTHS - 1));
        while (true) {
            int index = probe(key);
            if (slot(index) == null) SLOT.compareAndSet(slots, index, (Site) null, new Site(key));
            if (probe(key) != index) continue; // another key won the slot
            if (innermost) slot(index).innermost = true;
            return index;
        }
    }

    /** The sites of the methods on a stack, from the outermost loop of the oldest frame inwards. */
    List<Site> on(StackTraceElement[] stack) {
        var found = new LinkedHashSet<Site>();
        for (int frame = stack.length - 1; frame >= 0; frame--) {
            for (int depth = 0; depth < DEPTHS; depth++) {
                Site site = slot(probe(key(stack[frame].getClassName(), stack[frame].getMethodName(), depth)));
                if (site == null) break;
                found.add(site);
            }
        }
        return new ArrayList<>(found);
    }

    /** The slot that holds the key, or else an empty one for it, or else one that it must share. */
    private int probe(long key) {
        int home = (int) (key >>> Long.numberOfLeadingZeros(CAPACITY - 1));
        for (int step = 0; step < PROBES; step++) {
            int index = (home + step) % CAPACITY;
            Site site = slot(index);
            if (site == null || site.key == key) return index;
        }
        return home;
    }

    private Site slot(int index) {
        return (Site) SLOT.getAcquire(slots, index);
    }

    private static long key(String className, String methodName, int depth) {
        long goldenRatio = 0x9E3779B97F4A7C15L; // carries every bit of the input into the top ones
        return ((className.hashCode() * goldenRatio + methodName.hashCode()) * goldenRatio + depth) * goldenRatio;
    }
}
