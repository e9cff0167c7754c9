package io.runnext.internal.channel;

import io.runnext.internal.channel.Conduit.Status;
import io.runnext.internal.scheduler.Bias;
import io.runnext.internal.scheduler.Preload;
import io.runnext.internal.scheduler.ResettableTimer;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.internal.scheduler.Waiter;
import io.runnext.internal.support.Background;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sends its due time on an unbuffered channel, once or periodically.
 *
 * <p>If nobody is receiving, the value waits in the channel's queue like a parked sender. So a stop can take it back,
 * and a ticker that nobody reads is in no wheel and costs nothing. The channel is held weakly: when it is collected, a
 * daemon thread takes the timer out of its wheel.
 */
public final class Pulse extends ResettableTimer {
    private static final ReferenceQueue<Conduit> ABANDONED = new ReferenceQueue<>();

    private static final long SWEEPER_RETRY_NANOS = 1_000_000_000;

    /** When to try to start the sweeper; never, once it runs. */
    private static final AtomicLong SWEEPER_DUE = new AtomicLong();

    static {
        Preload.classes(Pulse.class, Instant.class);
    }

    private final class Link extends WeakReference<Conduit> {
        Link(Conduit conduit) {
            super(conduit, ABANDONED);
        }

        void abandon() {
            stop();
        }
    }

    /** A value that waits for a receiver. */
    private final class Tick extends Waiter {
        private final SchedulerCore host;

        Tick(Instant time, SchedulerCore host) {
            super(time);
            this.host = host;
        }

        @Override
        public void wake(int result) {
            lock.lock();
            try {
                if (offered != this) return; // stopped or reset since it was received
                offered = null;
                armNextPeriod(host);
            } finally {
                lock.unlock();
            }
        }
    }

    private final Link link;
    private @Nullable Tick offered;
    private long due;
    private long period;

    /** One moment on the user's clock and on the scheduler's. */
    private Instant startInstant = Instant.EPOCH;

    private long startNanos;

    public Pulse(Conduit conduit) {
        link = new Link(conduit);
        if (SWEEPER_DUE.get() != NEVER) startSweeper();
    }

    /** Starts afresh, and returns what {@link #stop} would have. With a period of zero it sends once. */
    public boolean reset(SchedulerCore scheduler, Instant now, long delay, long newPeriod) {
        lock.lock();
        try {
            boolean wasActive = disarm();
            startInstant = now;
            startNanos = scheduler.now();
            due = deadlineAfter(startNanos, delay);
            period = newPeriod;
            if (delay <= 0) expire(scheduler);
            else arm(scheduler, due);
            return wasActive;
        } finally {
            lock.unlock();
        }
    }

    @Override
    protected boolean expire(SchedulerCore host) {
        Conduit conduit = link.get();
        if (conduit == null) return true;
        Instant time = startInstant.plusNanos(due - startNanos);
        var tick = new Tick(time, host);
        Bias.Holder held = conduit.lock();
        Object result = conduit.sendLocked(time);
        if (result == Status.WOULD_BLOCK) conduit.senders().add(tick);
        conduit.unlock(held);
        if (Conduit.finishSend(result) == Status.WOULD_BLOCK) offered = tick;
        else armNextPeriod(host);
        return true;
    }

    @Override
    protected boolean disarm() {
        boolean wasActive = super.disarm();
        Conduit conduit = link.get();
        if (offered != null && conduit != null) {
            wasActive = conduit.withdraw(offered, conduit.senders());
        }
        offered = null;
        return wasActive;
    }

    /** Skips the ticks that have been missed, and keeps the phase. */
    private void armNextPeriod(SchedulerCore host) {
        if (period == 0) return;
        long late = Math.max(host.now() - due, 0);
        due = deadlineAfter(due + late - late % period, period);
        arm(host, due);
    }

    /** Alarms work without it, so if the system refuses a thread, a later alarm tries again. */
    private static void startSweeper() {
        long due = SWEEPER_DUE.get();
        long now = SchedulerCore.realTime();
        if (now < due || !SWEEPER_DUE.compareAndSet(due, NEVER)) return;
        try {
            Background.start("runnext-alarm-sweeper", Pulse::sweep);
        } catch (OutOfMemoryError | StackOverflowError e) {
            SWEEPER_DUE.set(now + SWEEPER_RETRY_NANOS);
        }
    }

    private static void sweep() {
        while (true) {
            try {
                ((Link) ABANDONED.remove()).abandon();
            } catch (InterruptedException | OutOfMemoryError _) {
                // The thread serves the whole JVM, so nothing ends it.
            }
        }
    }
}
