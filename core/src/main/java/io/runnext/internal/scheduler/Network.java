package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Epoll;
import io.runnext.internal.jdk.PollerHook;
import io.runnext.internal.jdk.StackGuard;
import io.runnext.internal.netpoll.Descriptor;
import io.runnext.internal.netpoll.NetPoller;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Ties a scheduler to its {@link NetPoller}, which is made at the first socket wait. The keeper blocks in it, a machine
 * polls it when it runs dry and in its upkeep, and sysmon polls it when nobody else has.
 *
 * <p><b>Ownership.</b> Any machine writes {@code polledAt}, as a hint. The rest of the plain state is sysmon's.
 */
public final class Network {
    private static final long STALE_NANOS = 500_000;
    private static final long VERIFY_NANOS = 2_000_000;

    private final SchedulerCore scheduler;
    private final AtomicReference<@Nullable NetPoller> poller = new AtomicReference<>();
    private volatile long polledAt;
    private long verifiedAt;
    private Epoll.@Nullable Events events;

    Network(SchedulerCore scheduler) {
        this.scheduler = scheduler;
    }

    /** Sends the socket waits of all our threads, on whichever scheduler, to our pollers. Once for the JVM. */
    public static void install() {
        PollerHook.prepare(number -> beginWait(number, false), number -> beginWait(number, true), _ -> endWait());
    }

    /** Whether any goroutine waits for a socket here. */
    public boolean hasWaiters() {
        NetPoller current = poller.get();
        return current != null && current.hasWaiters();
    }

    @Nullable
    NetPoller poller() {
        return poller.get();
    }

    void polledAt(long now) {
        polledAt = now;
    }

    /** Whether there is a poller that nobody blocks in or has polled lately. */
    boolean isStale(long now, long nanos) {
        return poller.get() != null && now - polledAt > nanos && !scheduler.idle.hasKeeper();
    }

    /** A machine has found work, and may stay in it. Rather than wake another to poll, we leave that to sysmon. */
    void machineBusy() {
        if (poller.get() != null && !scheduler.idle.hasKeeper()) scheduler.sysmon.alert();
    }

    /** Sysmon's part. Returns whether it should come back soon. */
    boolean cover(long now) {
        PollerHook.installIfDue();
        NetPoller current = poller.get();
        if (current == null) return false;
        if (now - verifiedAt >= VERIFY_NANOS) {
            verifiedAt = now;
            current.verifyTrustedWaits();
        }
        if (isStale(now, STALE_NANOS)) {
            if (events == null) events = new Epoll.Events();
            current.poll(events);
            scheduler.idle.wakeOne(); // to become the keeper
        }
        return current.hasTrustedWaits() || !scheduler.idle.hasKeeper();
    }

    /** Sends the waiters elsewhere. */
    void stop() {
        NetPoller current = poller.get();
        if (current != null) current.stop();
    }

    /** Sysmon's last act, when every machine has gone. */
    void dispose() {
        NetPoller current = poller.get();
        if (current != null) current.close();
        if (events != null) events.free();
    }

    private static boolean beginWait(int number, boolean write) {
        Machine machine = Machine.current();
        Fiber fiber = Fiber.current();
        if (machine == null || fiber == null) return false;
        StackGuard.check();
        NetPoller poller = machine.scheduler.network.open();
        if (poller == null || Machine.current() != machine) return false; // opening loads classes, and may move us
        Descriptor socket = poller.beginWait(number, write);
        if (socket == null) return false;
        fiber.socket = socket;
        machine.counters.networkWaits++;
        if (poller.hasTrustedWaits()) machine.scheduler.sysmon.alert();
        Observer observer = machine.scheduler.observer;
        if (observer != null) observer.waitBegins(fiber, WaitReason.IO);
        return true;
    }

    private static boolean endWait() {
        Fiber fiber = Fiber.current();
        Descriptor socket = fiber == null ? null : fiber.socket;
        if (fiber == null || socket == null) return false;
        fiber.socket = null;
        socket.remove(fiber.thread);
        return true;
    }

    /** Returns null, which leaves the wait to the JDK's poller, if the scheduler has ended or descriptors ran out. */
    @Nullable
    NetPoller open() {
        if (poller.get() == null && !scheduler.isTerminated()) {
            try {
                var fresh = new NetPoller(Parking::wake);
                var warmUp = new Epoll.Events(); // links the polling calls here, not on a machine
                fresh.poll(warmUp);
                warmUp.free();
                if (!poller.compareAndSet(null, fresh)) fresh.close();
                else scheduler.idle.pollerOpened();
            } catch (IOException e) {
                return null;
            }
        }
        return scheduler.isTerminated() ? null : poller.get();
    }
}
