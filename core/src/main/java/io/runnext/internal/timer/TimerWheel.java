package io.runnext.internal.timer;

import io.runnext.internal.support.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * One processor's timers: a hierarchical wheel, in which adding and cancelling take constant time.
 *
 * <p>Time is nanoseconds from zero. A slot of level 0 spans one tick, and each level's slots are 64 times as wide as
 * those below. A timer sits at the highest level on which its tick differs from the wheel's, and moves down as the
 * wheel's time enters its slot. So every timer of a level is due before any of the next. Timers never fire early, and
 * fire in deadline order unless they share a tick.
 *
 * <p><b>Ownership.</b> Any thread may call any method; the lock guards all. The two volatile times are written under
 * it and read without. They may be too early, after a cancellation, but never too late.
 */
public final class TimerWheel {
    private static final int TICK_BITS = 14;
    private static final int SLOT_BITS = 6;
    private static final int SLOTS = 1 << SLOT_BITS;
    private static final int LEVELS = Math.ceilDiv(Long.SIZE - 1 - TICK_BITS, SLOT_BITS);

    /** The extra slot for timers that are due and wait to be taken. */
    private static final int DUE = LEVELS * SLOTS;

    /** A delay under this is urgent: a sleeping machine wakes for it exactly. */
    private static final long URGENT_NANOS = 4_000_000;

    /** For other timers it wakes at the next multiple of about 0.5 ms, so that one wake-up serves many. */
    private static final long GRID_MASK = (1L << 19) - 1;

    private final SpinLock lock = new SpinLock();
    private final @Nullable Timer[] heads = new Timer[DUE + 1];
    private final long[] earliestInSlot = new long[DUE + 1];
    private final long[] occupied = new long[LEVELS + 1];
    private long tick;
    private int size;
    private int urgentCount;
    private boolean closed;

    @SuppressWarnings("UnusedVariable") // it keeps the compiler from dropping the reads
    private int warmed;

    private volatile long earliest = Timer.NEVER;
    private volatile long wakeTime = Timer.NEVER;

    /** Adds a timer that is in no wheel. Returns false if this wheel is closed. */
    public boolean add(Timer timer, long now, long deadline) {
        lock.lock();
        boolean open = !closed;
        if (open) {
            if (size == 0) tick = now >>> TICK_BITS;
            timer.deadline = deadline;
            timer.urgent = deadline - now < URGENT_NANOS;
            enter(timer);
        }
        lock.unlock();
        return open;
    }

    /** No timer is due before this. */
    public long earliest() {
        return earliest;
    }

    /** When a sleeping machine should wake for this wheel. */
    public long wakeTime() {
        return wakeTime;
    }

    /** A racy count, for diagnostics. */
    public int size() {
        return size;
    }

    /** Takes out the next timer that is due, for the caller to fire. */
    public @Nullable Timer pollDue(long now) {
        if (earliest > now) return null;
        lock.lock();
        if (heads[DUE] == null) advance(now);
        Timer timer = heads[DUE];
        if (timer != null) {
            leave(timer);
            timer.setWheel(null);
        } else {
            publishTimes();
        }
        lock.unlock();
        return timer;
    }

    /** Refuses timers from now on. Those that it holds stay until {@link #moveTo}. */
    public void close() {
        lock.lock();
        closed = true;
        lock.unlock();
    }

    /** Moves a closed wheel's timers to one that is open and stays so during the call. */
    public void moveTo(TimerWheel heir) {
        lock.lock();
        heir.lock.lock();
        for (int slot = firstSlot(); slot >= 0; slot = firstSlot()) {
            for (Timer timer = heads[slot]; timer != null; timer = heads[slot]) {
                leave(timer);
                heir.enter(timer);
            }
        }
        heir.lock.unlock();
        publishTimes();
        lock.unlock();
    }

    boolean remove(Timer timer) {
        lock.lock();
        boolean present = timer.isIn(this);
        if (present) {
            leave(timer);
            timer.setWheel(null);
        }
        lock.unlock();
        return present;
    }

    private void enter(Timer timer) {
        timer.setWheel(this);
        size++;
        if (timer.urgent) urgentCount++;
        link(timer, slotFor(timer.deadline));
        // These volatile writes come before the adder looks at who sleeps until when: see IdleMachines.
        if (timer.deadline < earliest) earliest = timer.deadline;
        long wake = timer.urgent ? timer.deadline : timer.deadline | GRID_MASK;
        if (wake < wakeTime) wakeTime = wake;
    }

    private void leave(Timer timer) {
        unlink(timer);
        size--;
        if (timer.urgent) urgentCount--;
    }

    /** Empties slots, oldest first, until some timer is due or none can be. */
    private void advance(long now) {
        for (int slot = firstSlot(); slot >= 0 && slot != DUE && earliestInSlot[slot] <= now; slot = firstSlot()) {
            tick = Math.max(tick, earliestInSlot[slot] >>> TICK_BITS);
            Timer timer = heads[slot];
            if (timer == null) throw new AssertionError();
            Timer last = timer.previous;
            vacate(slot);
            if (slot >= SLOTS) warmList(timer, last);
            for (boolean more = true; more; ) {
                Timer following = timer.next;
                more = timer != last;
                boolean due = timer.deadline <= now && timer.deadline >>> TICK_BITS <= tick;
                if (due) warmed += timer.warm();
                link(timer, due ? DUE : slotFor(timer.deadline));
                timer = following;
            }
        }
    }

    /** Walks a cold list from both ends at once, which takes half as many cache misses in a row. */
    private void warmList(Timer first, Timer last) {
        for (Timer front = first, back = last; front != back && front.next != back; back = back.previous) {
            front = front.next;
            warmed++;
        }
    }

    private void publishTimes() {
        int slot = firstSlot();
        long first = slot < 0 ? Timer.NEVER : earliestInSlot[slot];
        earliest = first;
        wakeTime = urgentCount > 0 ? first : first | GRID_MASK;
    }

    private int firstSlot() {
        if (heads[DUE] != null) return DUE;
        for (int level = 0; level < LEVELS; level++) {
            if (occupied[level] != 0) return level * SLOTS + Long.numberOfTrailingZeros(occupied[level]);
        }
        return -1;
    }

    private int slotFor(long deadline) {
        long target = Math.max(deadline >>> TICK_BITS, tick);
        int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros((target ^ tick) | 1)) / SLOT_BITS;
        return level * SLOTS + (int) ((target >>> (level * SLOT_BITS)) & (SLOTS - 1));
    }

    private void link(Timer timer, int slot) {
        timer.slot = (short) slot;
        Timer head = heads[slot];
        if (head == null) {
            timer.next = timer;
            timer.previous = timer;
            heads[slot] = timer;
            earliestInSlot[slot] = timer.deadline;
            occupied[slot / SLOTS] |= 1L << (slot % SLOTS);
        } else {
            timer.next = head;
            timer.previous = head.previous;
            head.previous.next = timer;
            head.previous = timer;
            earliestInSlot[slot] = Math.min(earliestInSlot[slot], timer.deadline);
        }
    }

    private void unlink(Timer timer) {
        if (timer.next == timer) {
            vacate(timer.slot);
            return;
        }
        if (heads[timer.slot] == timer) heads[timer.slot] = timer.next;
        timer.previous.next = timer.next;
        timer.next.previous = timer.previous;
        timer.next = timer;
        timer.previous = timer;
    }

    private void vacate(int slot) {
        heads[slot] = null;
        occupied[slot / SLOTS] &= ~(1L << (slot % SLOTS));
    }
}
