package io.runnext.internal.scheduler;

/**
 * Keeps a scheduler with more processors than cores from using them where that only costs. While every core has a
 * machine that gets through one short run after another, a further machine could only take turns with them, and would
 * pull apart goroutines that talk to each other. Long and blocked runs do not count, so those still get a machine each.
 *
 * <p><b>Ownership.</b> Sysmon writes the count. The machines' upkeep times are read racily, as hints.
 */
final class Cores {
    /** A machine that had its upkeep within this time is using a core for short runs. */
    private static final long LIVELY_NANOS = 200_000;

    /** One that has had none for this long is not merely waiting for a core, and its queue needs another machine. */
    private static final long STUCK_NANOS = Sysmon.SLICE_NANOS;

    private final ProcessorTable processors;
    private volatile int count;

    Cores(ProcessorTable processors) {
        this.processors = processors;
        recount();
    }

    int count() {
        return count;
    }

    /** The JVM's number follows the container's quota. */
    void recount() {
        count = Runtime.getRuntime().availableProcessors();
    }

    /** How many more machines could have both a processor and a core. */
    int spare() {
        int all = processors.all().length;
        return Math.min(all, count) - (all - processors.idleCount());
    }

    /** Whether at least as many processors are in use as there are cores, and there are more. */
    boolean mayBeFull() {
        return processors.all().length > count && spare() <= 0;
    }

    /** Whether other machines keep all cores busy, and will get to every task and timer that waits. */
    boolean areFullWithout(Machine machine, long now) {
        int lively = 0;
        for (Processor processor : processors.all()) {
            Machine owner = processor.owner;
            if (owner == machine) continue;
            long silence = owner == null ? STUCK_NANOS : now - owner.upkeep.now();
            if (silence < LIVELY_NANOS) lively++;
            if (silence >= STUCK_NANOS && (!processor.queue.isEmpty() || processor.timers.earliest() <= now))
                return false;
        }
        return lively >= count;
    }
}
