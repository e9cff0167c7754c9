package io.runnext.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.runnext.Diagnostics;
import io.runnext.Scheduler;
import io.runnext.SchedulerMetrics;
import io.runnext.SchedulerMetrics.Bucket;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Publishes one scheduler's {@link SchedulerMetrics}, each meter tagged with the scheduler's name. */
public final class SchedulerMeters implements MeterBinder {
    /** One scrape reads many meters. A snapshot serves them for this many times as long as it took. */
    private static final int REUSE_FACTOR = 50;

    private record Snapshot(SchedulerMetrics metrics, long goodUntil) {}

    private final Scheduler scheduler;
    private final Tags tags;

    /** Any reader replaces it. Racing readers only take one snapshot too many. */
    private volatile Snapshot latest;

    /** For the default scheduler. */
    public SchedulerMeters() {
        this(Scheduler.getDefault());
    }

    /** For the given scheduler. */
    public SchedulerMeters(Scheduler scheduler) {
        this.scheduler = scheduler;
        this.tags = Tags.of("scheduler", scheduler.toString());
        this.latest = new Snapshot(Diagnostics.metrics(scheduler), System.nanoTime());
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        var goroutines = new Family(registry, "runnext.goroutines", "Goroutines that have not ended");
        goroutines.gauge(Tags.of("state", "running"), SchedulerMetrics::running);
        goroutines.gauge(Tags.of("state", "runnable"), SchedulerMetrics::runnable);
        goroutines.gauge(Tags.of("state", "waiting"), SchedulerMetrics::waiting);
        goroutines.gauge(Tags.of("state", "syscall"), SchedulerMetrics::inSyscall);

        var processors = new Family(registry, "runnext.processors", "Permits to run a goroutine");
        processors.gauge(Tags.of("state", "idle"), SchedulerMetrics::idleProcessors);
        processors.gauge(Tags.of("state", "busy"), now -> now.processors() - now.idleProcessors());

        var threads = new Family(registry, "runnext.threads", "Platform threads that carry goroutines");
        threads.gauge(Tags.of("state", "idle"), SchedulerMetrics::idleThreads);
        threads.gauge(Tags.of("state", "busy"), now -> now.threads() - now.idleThreads());

        var queued = new Family(registry, "runnext.queued", "Goroutines in run queues");
        queued.gauge(Tags.of("queue", "global"), SchedulerMetrics::globalQueueLength);
        queued.gauge(
                Tags.of("queue", "local"),
                now -> now.localQueueLengths().stream()
                        .mapToInt(Integer::intValue)
                        .sum());

        new Family(registry, "runnext.spawns", "Goroutines created").counter(SchedulerMetrics::created);
        new Family(registry, "runnext.steals", "Thefts from a processor's queue").counter(SchedulerMetrics::steals);
        new Family(registry, "runnext.preemptions", "Forced yields").counter(SchedulerMetrics::preemptions);
        new Family(registry, "runnext.handoffs", "Processors passed on").counter(SchedulerMetrics::handOffs);
        new Family(registry, "runnext.retakes", "Processors taken away").counter(SchedulerMetrics::retakes);
        new Family(registry, "runnext.network.waits", "Socket waits").counter(SchedulerMetrics::networkWaits);
        bindLatencies(
                new Family(registry, "runnext.latency.samples", "Sampled waits for a processor of up to le seconds"));
    }

    /** Cumulative, as Prometheus has it. Micrometer's own histograms cannot be fed from counts. */
    private void bindLatencies(Family family) {
        List<Bucket> buckets = metrics().latencies();
        for (int end = 2; end <= buckets.size(); end += 2) {
            int included = end;
            BigDecimal seconds = BigDecimal.valueOf(buckets.get(end - 1).bound().toNanos(), 9);
            family.counter(
                    Tags.of("le", end == buckets.size() ? "+Inf" : seconds.toPlainString()),
                    now -> now.latencies().stream()
                            .limit(included)
                            .mapToLong(Bucket::count)
                            .sum());
        }
    }

    private SchedulerMetrics metrics() {
        long start = System.nanoTime();
        Snapshot snapshot = latest;
        if (start - snapshot.goodUntil < 0) return snapshot.metrics;
        SchedulerMetrics metrics = Diagnostics.metrics(scheduler);
        latest = new Snapshot(metrics, start + REUSE_FACTOR * (System.nanoTime() - start));
        return metrics;
    }

    /** The meters of one name. They hold their object weakly but their function strongly, so we outlive the caller. */
    private final class Family {
        private final MeterRegistry registry;
        private final String name;
        private final String description;

        Family(MeterRegistry registry, String name, String description) {
            this.registry = registry;
            this.name = name;
            this.description = description;
        }

        void gauge(Tags more, ToDoubleFunction<SchedulerMetrics> reading) {
            Gauge.builder(name, SchedulerMeters.this, _ -> reading.applyAsDouble(metrics()))
                    .description(description)
                    .tags(tags.and(more))
                    .register(registry);
        }

        void counter(ToDoubleFunction<SchedulerMetrics> reading) {
            counter(Tags.empty(), reading);
        }

        void counter(Tags more, ToDoubleFunction<SchedulerMetrics> reading) {
            FunctionCounter.builder(name, SchedulerMeters.this, _ -> reading.applyAsDouble(metrics()))
                    .description(description)
                    .tags(tags.and(more))
                    .register(registry);
        }
    }
}
