package io.runnext.internal.netpoll;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Who waits on one descriptor number. The JDK lets one reader and one writer wait at a time.
 *
 * <p><b>Ordering.</b> An edge is reported once, perhaps between a failed read and the wait that follows. So the poller
 * swaps {@link #EDGE} into {@code reader} when nobody is there, and a reader that swaps it out reads again at once.
 * Writers need no such mark: each of their waits registers anew, which reports the current state.
 *
 * <p>The fields about trust are hints, written by the reader and by sysmon without a lock.
 */
public final class Descriptor {
    private static final Object EDGE = new Object();
    private static final AtomicReferenceFieldUpdater<Descriptor, @Nullable Object> READER =
            AtomicReferenceFieldUpdater.<Descriptor, @Nullable Object>newUpdater(
                    Descriptor.class, Object.class, "reader");
    private static final AtomicReferenceFieldUpdater<Descriptor, @Nullable Thread> WRITER =
            AtomicReferenceFieldUpdater.<Descriptor, @Nullable Thread>newUpdater(
                    Descriptor.class, Thread.class, "writer");

    final int number;

    /** The thread that last read here, and how many of its waits in a row found the registration in place. */
    long lastReaderId;

    int streak;

    /** The streak from which a wait skips the system call. It doubles whenever that proves wrong. */
    int streakToTrust = 2;

    /** Counts the waits that skipped the system call. Sysmon remembers the count that it last saw. */
    volatile int trustedWaits;

    int trustedWaitsSeen;

    /** Whether this is in the poller's list of waits to verify, and the link of that list. */
    volatile boolean listed;

    @Nullable
    Descriptor nextListed;

    private volatile @Nullable Object reader;
    private volatile @Nullable Thread writer;

    Descriptor(int number) {
        this.number = number;
    }

    /** Returns false, and does not wait, if an edge came first. */
    boolean addReader(Thread thread) {
        if (READER.compareAndSet(this, null, thread)) return true;
        reader = null;
        return false;
    }

    void addWriter(Thread thread) {
        writer = thread;
    }

    /** Ends the thread's wait, whatever ended its park. */
    public void remove(Thread thread) {
        if (reader == thread) READER.compareAndSet(this, thread, null);
        else if (thread.equals(writer)) WRITER.compareAndSet(this, thread, null);
    }

    boolean hasReader() {
        return reader instanceof Thread;
    }

    boolean hasWaiter() {
        return hasReader() || writer != null;
    }

    /** Takes the reader to wake, or else leaves a mark for the next one. */
    @Nullable
    Thread takeReader() {
        while (true) {
            Object found = reader;
            Thread waiting = found instanceof Thread thread ? thread : null;
            if (READER.compareAndSet(this, found, waiting != null ? null : EDGE)) return waiting;
        }
    }

    @Nullable
    Thread takeWriter() {
        return writer == null ? null : WRITER.getAndSet(this, null);
    }
}
