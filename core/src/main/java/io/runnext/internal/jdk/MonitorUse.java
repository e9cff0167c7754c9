package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;
import static io.runnext.internal.jdk.VirtualThreads.CONTINUATION;

import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import org.jspecify.annotations.Nullable;

/** The monitor that a thread is waiting to enter, and the ones that it holds. */
public record MonitorUse(@Nullable Object wanted, List<Object> held) {
    private static final Class<?> SNAPSHOT = Internals.type("jdk.internal.vm.ThreadSnapshot");
    private static final MethodHandle TAKE = Internals.method(SNAPSHOT, "of", Thread.class);
    private static final MethodHandle THREAD_STATE = Internals.method(SNAPSHOT, "threadState");
    private static final MethodHandle STACK = Internals.method(SNAPSHOT, "stackTrace");
    private static final MethodHandle BLOCKED_ON = Internals.method(SNAPSHOT, "blockedOn");
    private static final MethodHandle OWNED_AT = Internals.method(SNAPSHOT, "ownedMonitorsAt", int.class);

    private static final Class<?> LIVE_FRAME = Internals.type("java.lang.LiveStackFrame");
    private static final MethodHandle WALKER =
            Internals.method(LIVE_FRAME, "getStackWalker", Set.class, ContinuationScope.class, Continuation.class);
    private static final MethodHandle OF_FRAME = Internals.method(LIVE_FRAME, "getMonitors");
    private static final Object SCOPE = Internals.staticValue(VirtualThreads.TYPE, "VTHREAD_SCOPE");

    /** For a platform thread only. Null if it has ended. */
    static @Nullable MonitorUse ofPlatform(Thread thread) {
        try {
            Object snapshot = TAKE.invoke(thread);
            if (snapshot == null) return null;
            List<@Nullable Object> listed = new ArrayList<>();
            int depth = ((Object[]) STACK.invoke(snapshot)).length;
            for (int i = 0; i < depth; i++) ((Stream<?>) OWNED_AT.invoke(snapshot, i)).forEach(listed::add);
            boolean blocked = THREAD_STATE.invoke(snapshot) == Thread.State.BLOCKED;
            return of(blocked ? BLOCKED_ON.invoke(snapshot) : null, listed);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /**
     * For a virtual thread that the caller keeps from mounting. The JVM's snapshot will not do here: with
     * {@code -XX:-DoJVMTIVirtualThreadTransitions} it waits for as long as the thread waits for a monitor.
     */
    static MonitorUse ofSuspended(Thread virtual, boolean blocked) {
        try {
            Object continuation = UNSAFE.getReference(virtual, CONTINUATION);
            var walker =
                    (StackWalker) WALKER.invoke(Set.of(StackWalker.Option.SHOW_HIDDEN_FRAMES), SCOPE, continuation);
            List<StackFrame> frames = walker.walk(Stream::toList);
            List<@Nullable Object> listed = new ArrayList<>();
            Object wanted = null;
            for (StackFrame frame : frames) {
                Object[] monitors = (Object[]) OF_FRAME.invoke(frame);
                // The top frame lists the monitor that it is entering after those that it has entered.
                if (blocked && frame == frames.getFirst() && monitors.length > 0)
                    wanted = monitors[monitors.length - 1];
                Collections.addAll(listed, monitors);
            }
            return of(wanted, listed);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** A null among the listed is a lock that the compiler removed. */
    private static MonitorUse of(@Nullable Object wanted, List<@Nullable Object> listed) {
        List<Object> held = new ArrayList<>();
        for (Object monitor : listed) {
            if (monitor != null && monitor != wanted) held.add(monitor);
        }
        return new MonitorUse(wanted, held);
    }
}
