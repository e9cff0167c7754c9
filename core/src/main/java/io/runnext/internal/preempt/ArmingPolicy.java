package io.runnext.internal.preempt;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which sites are armed. An armed poll slows its loop and each change recompiles it, so the aim is the
 * outermost loop that comes round in time, armed once.
 *
 * <p>Confined to the watcher's thread. Times are in nanoseconds.
 */
final class ArmingPolicy {
    /** An armed site that leaves a run going for this long has missed once. */
    static final long PATIENCE = MILLISECONDS.toNanos(1);

    static final long IDLE_LIMIT = MILLISECONDS.toNanos(1000);
    /** Arming sends a loop back to the interpreter, where for about this long it comes round late. */
    private static final long RECOMPILATION = MILLISECONDS.toNanos(200);

    // A yield earns a site one credit. An inner site takes over nearly every yield once it is armed and so stays armed,
    // which is why a rare miss must not be enough to go deeper.
    private static final int MISS_COST = 4;
    private static final int FIRST_CREDIT = 2 * MISS_COST;
    private static final int MOST_CREDIT = 8 * MISS_COST;

    /** Ends one run's wait for a site whose credit other goroutines keep topping up. */
    private static final long LONGEST_WAIT = MILLISECONDS.toNanos(50);

    // An armed poll makes a tight loop several times slower, which is too much to pay for a few milliseconds. While a
    // loop around it is armed, it is spared until several samples in a second have found a run close to being retaken.
    private static final long VERY_LATE = MILLISECONDS.toNanos(8);
    private static final int VERY_LATE_SAMPLES = 3;

    private static final int MOST_FAILURES = 10;

    private final Map<Site, History> histories = new HashMap<>();
    private final List<History> armed = new ArrayList<>();

    /** What arming one site has achieved. */
    private static final class History {
        final Site site;
        long armedAt;
        long neededAt;
        long missedAt;
        int credit;
        /** Whether a run yielded here since the site was last armed. */
        boolean useful;
        /** How many times in a row it was armed in vain. */
        int failures;

        int veryLateSamples;
        long veryLateAt;

        History(Site site) {
            this.site = site;
        }

        void collectYields(long now) {
            int yields = site.takeYields();
            if (yields == 0) return;
            useful = true;
            neededAt = now;
            credit = now - armedAt < RECOMPILATION ? MOST_CREDIT : Math.min(credit + yields, MOST_CREDIT);
        }

        boolean forgiveMiss(long overrun, long now) {
            collectYields(now);
            if (Math.min(overrun, now - armedAt) > LONGEST_WAIT) return false;
            if (now - missedAt < PATIENCE) return true; // several runs have seen the same miss
            if (credit < MISS_COST) return false;
            credit -= MISS_COST;
            missedAt = now;
            return true;
        }

        boolean spareTightLoop(long overrun, long now) {
            if (!site.innermost || useful) return false;
            if (overrun < VERY_LATE) return true;
            if (now - veryLateAt > IDLE_LIMIT) {
                veryLateAt = now;
                veryLateSamples = 0;
            }
            return ++veryLateSamples < VERY_LATE_SAMPLES;
        }

        /** Overruns in the JDK or in native code would otherwise recompile the loops above them every second. */
        boolean isWorthArming(long overrun) {
            return failures == 0 || overrun >= PATIENCE << failures;
        }
    }

    /**
     * Responds to a sample of a run that has not yielded.
     *
     * @param stack the sites on its stack, outermost first
     * @param overrun how long ago it was asked to yield
     * @return the site that should now make it yield, or null if there is nothing to try
     */
    @Nullable
    Site escalate(List<Site> stack, long overrun, long now) {
        History deepestArmed = null;
        History next = null;
        for (Site site : stack) {
            History history = histories.computeIfAbsent(site, History::new);
            if (site.isArmed()) {
                if (history.forgiveMiss(overrun, now)) return site;
                deepestArmed = history;
            } else if (history.isWorthArming(overrun) && (next == null || (history.useful && !next.useful))) {
                next = history;
            }
        }
        if (next != null) {
            boolean belowArmedLoop = deepestArmed != null && next.site.equals(stack.getLast());
            return belowArmedLoop && next.spareTightLoop(overrun, now) ? null : arm(next, now);
        }
        // This run's best hope: disarming it would only lead to arming it again.
        if (deepestArmed != null) deepestArmed.neededAt = now;
        return null;
    }

    private Site arm(History history, long now) {
        armed.add(history);
        history.site.takeYields();
        history.armedAt = now;
        history.neededAt = now;
        history.missedAt = now;
        history.credit = FIRST_CREDIT;
        history.useful = false;
        history.site.setArmed(true);
        return history.site;
    }

    /** Notes that a run ended while this site had its turn. Behind a long queue, the yield is counted only much later. */
    void ended(Site site) {
        histories.computeIfAbsent(site, History::new).useful = true;
    }

    boolean anyArmed() {
        return !armed.isEmpty();
    }

    void disarmIdle(long now) {
        for (var iterator = armed.iterator(); iterator.hasNext(); ) {
            History history = iterator.next();
            history.collectYields(now);
            if (now - history.neededAt < IDLE_LIMIT) continue;
            history.failures = history.useful ? 0 : Math.min(history.failures + 1, MOST_FAILURES);
            history.site.setArmed(false);
            iterator.remove();
        }
    }
}
