package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Toolkit;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What sleeping costs, and how late it ends. */
final class Sleeping<C, G> extends Family<C, G> {
    /** Counted up by the one sleeper of {@link #lateness}, and read by the watchdog. */
    private final AtomicInteger wakeUps = new AtomicInteger();

    Sleeping(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long sleepers(Meter meter) throws InterruptedException {
        int goroutines = parameters.get("goroutines");
        int sleeps = parameters.get("sleeps");
        int shortest = parameters.get("shortest");
        int spread = parameters.get("spread");
        meter.start();
        long total = each(goroutines, index -> {
            long slept = 0;
            for (int i = 0; i < sleeps; i++) {
                int scattered = ((index * sleeps + i) * 0x9E3779B1) >>> 8;
                int millis = shortest + scattered % (spread + 1);
                Thread.sleep(millis);
                slept += millis;
            }
            return slept;
        });
        meter.stop((long) goroutines * sleeps);
        meter.reportCpuTime();
        return total;
    }

    long nap(Meter meter) throws InterruptedException {
        return lateness(meter, 0.5, TimeUnit.MICROSECONDS);
    }

    long hogs(Meter meter) throws InterruptedException {
        var stop = new AtomicBoolean();
        Thread watchdog = Thread.ofPlatform().daemon().start(() -> stopHogsOnStarvation(stop));
        G hogs = start(new long[parameters.get("hogs") * parameters.get("procs")], _ -> {
            long value = 1;
            while (!stop.get()) value = Work.once(value);
            return value;
        });
        long full = lateness(meter, 0.99, TimeUnit.MILLISECONDS);
        if (stop.getAndSet(true)) meter.reportStarved();
        watchdog.interrupt();
        kit.await(hogs);
        return full;
    }

    private void stopHogsOnStarvation(AtomicBoolean stop) {
        try {
            int seen;
            do {
                seen = wakeUps.get();
                Thread.sleep(parameters.millis("patience"));
            } while (wakeUps.get() != seen);
            stop.set(true);
        } catch (InterruptedException finished) {
            // The sleeper got through by itself.
        }
    }

    /** Sleeps repeatedly, reports a quantile of how late it woke, and counts the sleeps that were not cut short. */
    private long lateness(Meter meter, double quantile, TimeUnit unit) throws InterruptedException {
        Duration length = Duration.ofNanos(parameters.get("micros") * 1000L);
        long[] late = new long[parameters.get("sleeps")];
        meter.start();
        for (int i = 0; i < late.length; i++) {
            long start = System.nanoTime();
            Thread.sleep(length);
            late[i] = System.nanoTime() - start - length.toNanos();
            wakeUps.incrementAndGet();
        }
        meter.stop(late.length);
        Arrays.sort(late);
        meter.report((double) late[(int) Math.ceil(quantile * late.length) - 1] / (double) unit.toNanos(1));
        return Arrays.stream(late).filter(nanos -> nanos >= 0).count();
    }

    long trickle(Meter meter) throws InterruptedException {
        int tasks = parameters.get("tasks");
        long spacing = parameters.get("micros") * 1000L;
        // At its own pace this code would take a quarter of a minute to get compiled.
        if (meter.isWarmingUp()) tick(tasks * 40, spacing / 20);
        meter.start();
        long total = tick(tasks, spacing);
        meter.stop(tasks);
        meter.reportCpuPercent();
        return total;
    }

    long idle(Meter meter) throws InterruptedException {
        long total = tick(parameters.get("tasks"), 0); // so that there are threads to go idle
        Thread.sleep(50);
        meter.start();
        Thread.sleep(parameters.millis("millis"));
        meter.stop(parameters.get("millis"));
        meter.reportCpuPercent();
        return total;
    }

    /** Starts tiny tasks at a fixed rate, so that a side that oversleeps does not get by with fewer. */
    private long tick(int tasks, long spacingNanos) throws InterruptedException {
        var total = new AtomicLong();
        G group = kit.group(tasks);
        long due = System.nanoTime();
        for (int i = 0; i < tasks; i++) {
            due += spacingNanos;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            long value = i + 1L;
            kit.go(() -> {
                total.addAndGet(value);
                kit.done(group);
            });
        }
        kit.await(group);
        return total.get();
    }
}
