package io.runnext.internal.channel;

import io.runnext.internal.scheduler.Bias;
import io.runnext.internal.scheduler.Machine;
import io.runnext.internal.scheduler.WaitQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A channel's two ends, and how they are locked.
 *
 * <p>Each end has its own lock, so that a producer and a consumer on two cores share only the buffer. Whoever needs
 * both takes the inlet's first. An unbuffered channel uses only the inlet's. While one machine does all the work, the
 * {@link Bias} stands in for both. The methods that lock return what the matching unlock needs.
 */
abstract class Ends extends Bias {
    private static final AtomicLong RANKS = new AtomicLong();

    /** One end's lock and position. It queues the waiters of the <i>other</i> end, whom its users must check for. */
    static class End extends WaitQueue {
        int index;
        boolean relaying;

        /** The machine that last took this lock, and how many times in a row. */
        private int machineId;

        private int streak;
    }

    /** Keeps the next object off this one's cache line. */
    @SuppressWarnings("UnusedVariable")
    private static final class PaddedEnd extends End {
        private long p1, p2, p3, p4, p5, p6, p7;
    }

    final int capacity;
    final End inlet;
    final End outlet;
    private volatile long rank;

    Ends(int capacity) {
        this.capacity = capacity;
        inlet = capacity > 1 ? new PaddedEnd() : new End();
        outlet = capacity > 1 ? new PaddedEnd() : new End();
    }

    /** Locks one end of a buffered channel. */
    final @Nullable Holder lock(End end) {
        Holder favoured = enter();
        if (favoured == null) {
            end.lock();
            exclude();
        }
        return favoured;
    }

    final void unlock(End end, @Nullable Holder favoured) {
        if (favoured != null) {
            favoured.leave();
            return;
        }
        boolean earned = countUse(end);
        end.unlock();
        if (earned) tryToFavour();
    }

    /** Locks both ends. An unbuffered channel is never favoured: beside a switch, its one CAS is not worth the counting. */
    final @Nullable Holder lock() {
        if (capacity == 0) {
            inlet.lock();
            return null;
        }
        Holder favoured = enter();
        if (favoured == null) lockAmongOthers();
        return favoured;
    }

    final void unlock(@Nullable Holder favoured) {
        if (favoured != null) favoured.leave();
        else unlockAmongOthers();
    }

    /** Locks both ends for a caller that goes on to lock channels of higher {@link #rank}. */
    final void lockAmongOthers() {
        inlet.lock();
        if (capacity == 0) return;
        outlet.lock();
        exclude();
    }

    final void unlockAmongOthers() {
        if (capacity > 0) outlet.unlock();
        inlet.unlock();
    }

    /** The order in which select locks channels. It is given late, so that making a channel touches nothing shared. */
    final long rank() {
        if (rank == 0) {
            inlet.lock();
            if (rank == 0) rank = RANKS.incrementAndGet();
            inlet.unlock();
        }
        return rank;
    }

    private boolean countUse(End end) {
        Machine machine = Machine.current();
        int id = machine == null ? 0 : machine.id();
        if (end.machineId != id) {
            end.machineId = id;
            end.streak = 0;
        }
        if (!isEarnedBy(++end.streak)) return false;
        end.streak = 0;
        return true;
    }

    private void tryToFavour() {
        Machine machine = Machine.current();
        if (machine == null || Thread.currentThread() == machine) return; // a timer's send does not count
        lockAmongOthers();
        if (inlet.machineId == machine.id() && outlet.machineId == machine.id()) grant(machine);
        unlockAmongOthers();
    }
}
