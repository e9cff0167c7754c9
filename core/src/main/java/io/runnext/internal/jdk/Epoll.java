package io.runnext.internal.jdk;

import static io.runnext.internal.jdk.Internals.UNSAFE;

import java.io.IOException;
import java.lang.invoke.MethodHandle;

/**
 * One epoll instance, with an eventfd to end a blocked wait. It goes through the JDK's own bindings, which are loaded
 * already, whereas linking a foreign function takes tens of milliseconds. Linux only.
 */
public final class Epoll {
    public static final int READABLE = 0x1;
    public static final int WRITABLE = 0x4;
    public static final int BROKEN = 0x8 | 0x10;
    public static final int EDGE_TRIGGERED = 1 << 31;

    /** Results of {@link #add} and {@link #modify} besides zero. */
    public static final int NOT_REGISTERED = 2;

    public static final int ALREADY_REGISTERED = 17;

    private static final int ADD = 1;
    private static final int MODIFY = 3;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private static final Class<?> EPOLL = Internals.type("sun.nio.ch.EPoll");
    private static final Class<?> EVENT_FD = Internals.type("sun.nio.ch.EventFD");
    private static final MethodHandle CREATE = Internals.method(EPOLL, "create");
    private static final MethodHandle CONTROL =
            Internals.method(EPOLL, "ctl", int.class, int.class, int.class, int.class);
    private static final MethodHandle WAIT =
            Internals.method(EPOLL, "wait", int.class, long.class, int.class, int.class);
    private static final MethodHandle NEW_EVENT_FD = Internals.method(EVENT_FD, "eventfd0");
    private static final MethodHandle SIGNAL = Internals.method(EVENT_FD, "set0", int.class);
    private static final MethodHandle CLOSE =
            Internals.method(Internals.type("sun.nio.ch.UnixFileDispatcherImpl"), "closeIntFD", int.class);
    private static final MethodHandle DRAIN = Internals.method(Internals.type("sun.nio.ch.IOUtil"), "drain", int.class);

    static {
        UNSAFE.ensureClassInitialized(EPOLL);
    }

    private static final int EVENT_SIZE = Internals.intConstant(EPOLL, "SIZEOF_EPOLLEVENT");
    private static final int EVENT_FLAGS = Internals.intConstant(EPOLL, "OFFSETOF_EVENTS");
    private static final int EVENT_DESCRIPTOR = Internals.intConstant(EPOLL, "OFFSETOF_FD");

    private final int descriptor;
    private final int wakeDescriptor;

    /** Native room for the results of a wait. One thread owns it. */
    public static final class Events {
        private static final int CAPACITY = 128;

        private final long address = UNSAFE.allocateMemory((long) CAPACITY * EVENT_SIZE);

        public int descriptor(int index) {
            return UNSAFE.getInt(address + (long) index * EVENT_SIZE + EVENT_DESCRIPTOR);
        }

        public int flags(int index) {
            return UNSAFE.getInt(address + (long) index * EVENT_SIZE + EVENT_FLAGS);
        }

        public void free() {
            UNSAFE.freeMemory(address);
        }
    }

    /** Throws if the process has no descriptors left, and then holds none. */
    public Epoll() throws IOException {
        descriptor = open(CREATE);
        try {
            wakeDescriptor = open(NEW_EVENT_FD);
        } catch (IOException e) {
            close(descriptor);
            throw e;
        }
        int error = add(wakeDescriptor, READABLE);
        if (error != 0) {
            close();
            throw new IOException("epoll_ctl failed with errno " + error);
        }
        wake(); // links these calls on the creating thread, not on a machine
        clearWake();
    }

    /** Returns zero or an errno. */
    public int add(int watched, int flags) {
        return control(ADD, watched, flags);
    }

    /** Returns zero or an errno. */
    public int modify(int watched, int flags) {
        return control(MODIFY, watched, flags);
    }

    /** Waits for at most the given time and returns the number of events. It may return none early. */
    public int await(Events events, long nanos) {
        long millis = nanos / NANOS_PER_MILLI;
        if (millis == 0 && nanos > 0) {
            // epoll_wait counts in milliseconds, so the last fraction of one is spent in ppoll.
            if (!Linux.isLinked()) millis = 1;
            else if (!Linux.awaitReadable(descriptor, nanos, events.address)) return 0;
        }
        try {
            int timeout = (int) Math.min(millis, Integer.MAX_VALUE);
            return Math.max(0, (int) WAIT.invokeExact(descriptor, events.address, Events.CAPACITY, timeout));
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    /** Makes every wait return at once, with an event that {@link #isWake}, until {@link #clearWake}. */
    public void wake() {
        try {
            int _ = (int) SIGNAL.invokeExact(wakeDescriptor);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    public boolean isWake(int eventDescriptor) {
        return eventDescriptor == wakeDescriptor;
    }

    /** Only after {@link #wake}, or it blocks. */
    public void clearWake() {
        try {
            boolean _ = (boolean) DRAIN.invokeExact(wakeDescriptor);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    public void close() {
        close(wakeDescriptor);
        close(descriptor);
    }

    private int control(int operation, int watched, int flags) {
        try {
            return (int) CONTROL.invokeExact(descriptor, operation, watched, flags);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    private static int open(MethodHandle call) throws IOException {
        try {
            return (int) call.invokeExact();
        } catch (IOException e) {
            throw e;
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }

    private static void close(int open) {
        try {
            CLOSE.invokeExact(open);
        } catch (Throwable e) {
            throw Internals.unchecked(e);
        }
    }
}
