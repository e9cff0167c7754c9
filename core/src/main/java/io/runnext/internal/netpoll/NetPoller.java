package io.runnext.internal.netpoll;

import io.runnext.internal.jdk.Epoll;
import io.runnext.internal.support.SpinLock;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One scheduler's socket waits. It has no thread: machines and sysmon poll it.
 *
 * <p>Registrations are edge-triggered and stay in place, so a wait should need no system call. But the JDK does not
 * tell us when it closes a socket, which drops the registration, and the number then recurs. So a wait checks its
 * registration, unless the same thread has found it in place several times in a row. Such a <i>trusted</i> wait is
 * checked only if it is still waiting at sysmon's next but one {@link #verifyTrustedWaits}. Misplaced trust therefore
 * costs a few milliseconds, and never a wake-up.
 *
 * <p><b>Ownership.</b> The lock guards writes to the table and the list of trusted waits.
 */
public final class NetPoller {
    private static final int FOR_READING = Epoll.READABLE | Epoll.EDGE_TRIGGERED;
    private static final int FOR_BOTH = FOR_READING | Epoll.WRITABLE;
    private static final int LONGEST_STREAK = 1 << 10;

    private final Epoll epoll = new Epoll();
    private final Consumer<Thread> waker;
    private final SpinLock lock = new SpinLock();
    private final AtomicBoolean wakePending = new AtomicBoolean();
    private volatile @Nullable Descriptor[] table = new Descriptor[256];
    private volatile @Nullable Descriptor trusted;
    private volatile boolean stopped;

    public NetPoller(Consumer<Thread> waker) throws IOException {
        this.waker = waker;
    }

    /**
     * Arranges for the caller's next park to end when the descriptor may be ready; afterwards the caller calls
     * {@link Descriptor#remove}. Returns null if this poller cannot take the wait.
     */
    public @Nullable Descriptor beginWait(int number, boolean write) {
        if (stopped) return null;
        Thread self = Thread.currentThread();
        Descriptor descriptor = descriptor(number);
        boolean waiting = true;
        boolean registered = true;
        if (write) {
            descriptor.addWriter(self);
            registered = registerForWriting(number);
        } else if (descriptor.addReader(self)) {
            registered = registerForReading(descriptor, self);
        } else {
            waiting = false;
        }
        if (!registered) {
            descriptor.remove(self);
            return null;
        }
        // We publish the wait and then read stopped; stop does the reverse.
        if (!waiting || stopped) LockSupport.unpark(self);
        return descriptor;
    }

    /** Wakes the waiters of whatever is ready now. Returns whether there was any event. */
    public boolean poll(Epoll.Events events) {
        return deliver(events, epoll.await(events, 0));
    }

    /** Blocks for events, for {@link #deliver}, until the time is up or {@link #interruptWait}. One thread at a time. */
    public int await(Epoll.Events events, long nanos) {
        int count = epoll.await(events, nanos);
        for (int i = 0; i < count; i++) {
            if (epoll.isWake(events.descriptor(i))) {
                epoll.clearWake();
                wakePending.set(false); // the caller looks at its own state after this
                if (count == 1) return 0;
            }
        }
        return count;
    }

    /** Ends the current or next {@link #await}. */
    public void interruptWait() {
        if (wakePending.compareAndSet(false, true)) epoll.wake();
    }

    /**
     * Wakes the waiters of the given events. Returns whether there was any from a socket: an {@link #interruptWait} that
     * came too late is reported by every poll until the next {@link #await}, and must not keep a machine polling.
     */
    public boolean deliver(Epoll.Events events, int count) {
        @Nullable Descriptor[] descriptors = table;
        boolean any = false;
        for (int i = 0; i < count; i++) {
            int number = events.descriptor(i);
            Descriptor descriptor = number < descriptors.length ? descriptors[number] : null;
            if (descriptor == null) continue;
            any = true;
            int flags = events.flags(i);
            if ((flags & (Epoll.READABLE | Epoll.BROKEN)) != 0) wake(descriptor.takeReader());
            if ((flags & (Epoll.WRITABLE | Epoll.BROKEN)) != 0) wake(descriptor.takeWriter());
        }
        return any;
    }

    public boolean hasTrustedWaits() {
        return trusted != null;
    }

    /** Sysmon only. Checks the registration of each trusted wait that was already there at the last call. */
    public void verifyTrustedWaits() {
        lock.lock();
        Descriptor descriptor = trusted;
        trusted = null;
        lock.unlock();
        while (descriptor != null) {
            Descriptor following = descriptor.nextListed;
            // We clear the flag and then read the count; a reader does the reverse, so one of us lists a new wait.
            descriptor.listed = false;
            int waits = descriptor.trustedWaits;
            if (waits != descriptor.trustedWaitsSeen) {
                descriptor.trustedWaitsSeen = waits;
                list(descriptor);
            } else if (descriptor.hasReader()) {
                verify(descriptor);
            }
            descriptor = following;
        }
    }

    /** Whether any thread waits here. It looks at every descriptor. */
    public boolean hasWaiters() {
        for (Descriptor descriptor : table) {
            if (descriptor != null && descriptor.hasWaiter()) return true;
        }
        return false;
    }

    /** Refuses further waits and wakes all waiters, which then wait elsewhere. */
    public void stop() {
        stopped = true;
        for (Descriptor descriptor : table) {
            if (descriptor == null) continue;
            wake(descriptor.takeReader());
            wake(descriptor.takeWriter());
        }
    }

    /** Only once no thread can use this poller any more. */
    public void close() {
        epoll.close();
    }

    private boolean registerForReading(Descriptor descriptor, Thread reader) {
        if (descriptor.lastReaderId != reader.threadId()) {
            descriptor.lastReaderId = reader.threadId();
            descriptor.streak = 0;
        }
        if (descriptor.streak >= descriptor.streakToTrust) {
            int waits = descriptor.trustedWaits; // only the one reader writes it
            descriptor.trustedWaits = waits + 1;
            list(descriptor);
            return true;
        }
        int error = epoll.add(descriptor.number, FOR_READING);
        descriptor.streak = error == Epoll.ALREADY_REGISTERED ? descriptor.streak + 1 : 0;
        return error == 0 || error == Epoll.ALREADY_REGISTERED;
    }

    private boolean registerForWriting(int number) {
        int error;
        do {
            error = epoll.modify(number, FOR_BOTH);
            if (error == Epoll.NOT_REGISTERED) error = epoll.add(number, FOR_BOTH);
        } while (error == Epoll.ALREADY_REGISTERED); // a reader added it in between
        return error == 0;
    }

    private void verify(Descriptor descriptor) {
        int error = epoll.add(descriptor.number, FOR_READING);
        if (error == Epoll.ALREADY_REGISTERED) return;
        descriptor.streak = 0;
        descriptor.streakToTrust = Math.min(descriptor.streakToTrust * 2, LONGEST_STREAK);
        if (error != 0) wake(descriptor.takeReader()); // it will try for itself, and meet the error
    }

    private void list(Descriptor descriptor) {
        if (descriptor.listed) return;
        lock.lock();
        if (!descriptor.listed) {
            descriptor.listed = true;
            descriptor.nextListed = trusted;
            trusted = descriptor;
        }
        lock.unlock();
    }

    private Descriptor descriptor(int number) {
        @Nullable Descriptor[] descriptors = table;
        Descriptor known = number < descriptors.length ? descriptors[number] : null;
        if (known != null) return known;
        lock.lock();
        try {
            descriptors = number < table.length ? table : Arrays.copyOf(table, 2 * number);
            known = descriptors[number];
            if (known == null) {
                known = new Descriptor(number);
                descriptors[number] = known;
            }
            table = descriptors; // publishes the entry
            return known;
        } finally {
            lock.unlock();
        }
    }

    private void wake(@Nullable Thread thread) {
        if (thread != null) waker.accept(thread);
    }
}
