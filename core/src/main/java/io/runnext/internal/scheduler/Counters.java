package io.runnext.internal.scheduler;

/** One machine's counts, or a sum of them. Only that machine writes them, so they cost no shared cache line. */
public final class Counters {
    /** Goroutines from {@code go}. */
    public long spawned;

    public long finished;

    /** Goroutines from the {@code Thread} API. */
    public long threadsStarted;

    public long threadsEnded;
    public long steals;
    public long preemptions;

    /** Processors given up for an announced blocking call. */
    public long handOffs;

    public long networkWaits;
    public final LatencyHistogram latencies = new LatencyHistogram();

    /** Goroutines of both kinds. */
    public long created() {
        return spawned + threadsStarted;
    }

    void add(Counters other) {
        spawned += other.spawned;
        finished += other.finished;
        threadsStarted += other.threadsStarted;
        threadsEnded += other.threadsEnded;
        steals += other.steals;
        preemptions += other.preemptions;
        handOffs += other.handOffs;
        networkWaits += other.networkWaits;
        latencies.add(other.latencies);
    }
}
