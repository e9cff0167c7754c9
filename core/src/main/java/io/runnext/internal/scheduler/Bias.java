package io.runnext.internal.scheduler;

import io.runnext.internal.jdk.Linux;
import io.runnext.internal.support.SpinLock;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Lets the one machine that keeps using an object skip the object's locks, whose CAS is most of the cost of a channel
 * operation. Goroutines on one machine exclude each other anyway, since none unmounts inside a critical section.
 *
 * <p>The favoured machine raises its {@link Holder}'s flag and then checks that it is still favoured, with no fence in
 * between. Any other thread, holding a real lock, withdraws the favour, has the kernel fence every thread, and waits
 * for the flag to fall. That takes microseconds, so the favour is granted only after a long streak, and each time that
 * it ends too soon to have paid, the next streak must be longer.
 *
 * <p>A section entered by favour must be brief, and must never wait for a lock.
 *
 * <p><b>Ownership.</b> Granting needs all of the object's real locks; revoking needs any one, so two threads may revoke
 * at once. That is why {@code owner} stays set until the fence and the wait are over.
 */
public class Bias {
    private static final int SHORTEST_STREAK = 512;
    private static final int LONGEST_STREAK = 1 << 22;
    private static final long PAYS_AFTER_NANOS = 200_000;

    /** One machine's flag. It is apart from the machine, so that a favour does not keep a closed scheduler alive. */
    public static final class Holder {
        private static final AtomicIntegerFieldUpdater<Holder> INSIDE =
                AtomicIntegerFieldUpdater.newUpdater(Holder.class, "inside");

        private volatile int inside;

        /** Keeps the next object off this one's cache line. */
        @SuppressWarnings("UnusedVariable")
        private long p1, p2, p3, p4, p5, p6, p7;

        /** Ends a section that {@link #enter} began. */
        public void leave() {
            INSIDE.lazySet(this, 0);
        }
    }

    private volatile @Nullable Holder favoured;
    private volatile @Nullable Holder owner;
    private int streakNeeded = SHORTEST_STREAK;
    private int grantedAt;

    /** Begins a critical section if the caller's machine is favoured. Otherwise it returns null, and nothing is held. */
    protected final @Nullable Holder enter() {
        Holder holder = favoured;
        if (holder == null) return null;
        Machine machine = Machine.current();
        if (machine == null || machine.bias != holder) return null;
        Holder.INSIDE.lazySet(holder, 1);
        VarHandle.acquireFence(); // costs nothing on x64, but keeps the compiler from swapping the two
        if (favoured == holder) return holder;
        holder.leave();
        return null;
    }

    /** Call after taking a real lock: ends another machine's favour. */
    protected final void exclude() {
        Holder holder = owner;
        if (holder != null) revoke(holder);
    }

    /** Whether so many operations in a row by one machine earn it the favour. */
    protected final boolean isEarnedBy(int streak) {
        return streak >= streakNeeded;
    }

    /** Favours the machine, where the system allows. The caller runs on it, holds all real locks, and has excluded. */
    protected final void grant(Machine machine) {
        if (!Linux.canFenceAllThreads()) {
            machine.scheduler.sysmon.systemCallsWanted = true;
            return;
        }
        grantedAt = (int) SchedulerCore.realTime();
        owner = machine.bias;
        favoured = machine.bias;
    }

    private void revoke(Holder holder) {
        Machine machine = Machine.current();
        if (machine != null && machine.bias == holder) return;
        favoured = null;
        Linux.fenceAllThreads();
        for (int attempt = 0; holder.inside != 0; attempt++) SpinLock.backOff(attempt);
        int lasted = (int) SchedulerCore.realTime() - grantedAt; // this wraps, which only blurs a hint
        boolean paid = Integer.toUnsignedLong(lasted) > PAYS_AFTER_NANOS;
        streakNeeded = paid ? SHORTEST_STREAK : Math.min(4 * streakNeeded, LONGEST_STREAK);
        owner = null;
    }
}
