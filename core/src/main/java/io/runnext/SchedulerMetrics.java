package io.runnext;

import io.runnext.internal.diagnostics.inspect.Census;
import io.runnext.internal.scheduler.Counters;
import io.runnext.internal.scheduler.LatencyHistogram;
import io.runnext.internal.scheduler.Processor;
import io.runnext.internal.scheduler.SchedulerCore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One scheduler's numbers, from {@link Diagnostics#metrics}. The scheduler does not stop for them, so while it works
 * they need not add up exactly. Counts of events run from its start.
 *
 * @param running goroutines on a processor
 * @param runnable goroutines that wait only for a processor, started or not
 * @param waiting goroutines that wait for another goroutine, a timer or a socket
 * @param inSyscall goroutines on a thread without a processor: in a blocking call, or computing after a retake
 * @param waitingByReason the waiting goroutines by reason, such as {@code chan receive}
 * @param processors how many goroutines can run at once
 * @param idleProcessors processors that no thread holds
 * @param threads platform threads that carry goroutines, or sleep until they can
 * @param idleThreads those of the threads that sleep
 * @param globalQueueLength runnable goroutines that are in no processor's queue
 * @param localQueueLengths the length of each processor's queue, without the goroutine that it runs next
 * @param created goroutines created, virtual threads included
 * @param steals how often a processor took work from another's queue
 * @param preemptions how often a goroutine yielded because the scheduler asked
 * @param handOffs how often {@link Go#blocking} passed a processor on
 * @param retakes how often the scheduler took a processor from a goroutine that blocked or would not yield
 * @param networkWaits socket waits that runnext's poller served
 * @param latencies how long a sample of goroutines waited for a processor, shortest first
 */
public record SchedulerMetrics(
        long running,
        long runnable,
        long waiting,
        long inSyscall,
        Map<String, Long> waitingByReason,
        int processors,
        int idleProcessors,
        int threads,
        int idleThreads,
        int globalQueueLength,
        List<Integer> localQueueLengths,
        long created,
        long steals,
        long preemptions,
        long handOffs,
        long retakes,
        long networkWaits,
        List<Bucket> latencies) {

    /**
     * Part of a histogram. Each bound is twice the one before.
     *
     * @param bound what this bucket's waits were shorter than
     * @param count how many they were, without those of earlier buckets
     */
    public record Bucket(Duration bound, long count) {}

    static SchedulerMetrics of(SchedulerCore core) {
        Census census = Census.take(core);
        Counters totals = core.machines.totals();
        return new SchedulerMetrics(
                census.running(),
                census.runnable(),
                census.waiting(),
                census.inSyscall(),
                census.waitingByReason(),
                core.maxProcs(),
                core.idleProcessorCount(),
                core.machines.count(),
                core.sleepingMachineCount(),
                core.sharedQueueLength(),
                core.processors().stream().map(Processor::queueLength).toList(),
                totals.created(),
                totals.steals,
                totals.preemptions,
                totals.handOffs,
                core.retakes(),
                totals.networkWaits,
                IntStream.range(0, LatencyHistogram.BUCKETS)
                        .mapToObj(i -> new Bucket(
                                Duration.ofNanos(LatencyHistogram.upperBoundNanos(i)), totals.latencies.count(i)))
                        .toList());
    }

    /** The goroutines that have not ended. */
    public long goroutines() {
        return running + runnable + waiting + inSyscall;
    }

    /**
     * A bound on the given share of {@link #latencies}, such as 0.99. It is up to twice too high, and zero without
     * samples.
     *
     * @throws IllegalArgumentException unless the share is above 0 and at most 1
     */
    public Duration latencyQuantile(double share) {
        if (!(share > 0 && share <= 1)) throw new IllegalArgumentException("a share is in (0, 1], unlike " + share);
        double left = share * latencies.stream().mapToLong(Bucket::count).sum();
        for (Bucket bucket : latencies) {
            left -= bucket.count;
            if (bucket.count > 0 && left <= 0) return bucket.bound;
        }
        return Duration.ZERO;
    }
}
