package io.runnext.bench.http;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.workload.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;

/**
 * An open-loop load in which a few requests compute for long. Every request has its due time, and its latency counts
 * from then, so a service that stalls is also charged for the requests that had to wait for a connection.
 */
public final class FixedRateClient implements Client {
    private static final int WARM_UP_REQUESTS = 500;

    /** Found once, so that all sides get the same amount of work. */
    private final int unitsPerMilli = calibrate();

    private static int calibrate() {
        int units = 50_000;
        long fastest = Long.MAX_VALUE;
        long value = 1;
        // Xorshift never reaches zero; the test keeps the compiler from dropping the work.
        for (int attempt = 0; attempt < 50 && value != 0; attempt++) {
            long start = System.nanoTime();
            value = Work.times(units, value);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return (int) (units * 1_000_000L / fastest);
    }

    @Override
    public void warmUp(int port, Parameters parameters, Duration duration) throws IOException, InterruptedException {
        List<Integer> work = mix(WARM_UP_REQUESTS, parameters.get("percent"), unitsPerMilli);
        long start = System.nanoTime();
        while (System.nanoTime() - start < duration.toNanos()) {
            send(port, work, 0, parameters.get("connections"));
        }
    }

    @Override
    public Load measure(int port, Parameters parameters) throws IOException, InterruptedException {
        int heavyUnits = Math.multiplyExact(unitsPerMilli, parameters.get("millis"));
        List<Integer> work = mix(parameters.get("requests"), parameters.get("percent"), heavyUnits);
        long spacing = 1_000_000_000L / ((long) parameters.get("rate") * parameters.get("procs"));
        return send(port, work, spacing, parameters.get("connections"));
    }

    /** The heavy requests fall at random, since evenly spaced ones would never meet. */
    private static List<Integer> mix(int requests, int percent, int heavyUnits) {
        List<Integer> work = new ArrayList<>(Collections.nCopies(requests, 0));
        Collections.fill(work.subList(0, (int) ((long) requests * percent / 100)), heavyUnits);
        Collections.shuffle(work, new Random(1));
        return work;
    }

    private static Load send(int port, List<Integer> work, long spacing, int connections)
            throws IOException, InterruptedException {
        var lightLatency = new ConcurrentHistogram(3);
        var next = new AtomicInteger();
        long start = System.nanoTime() + connections * spacing; // time for the threads to start
        Callable<Long> connection = () -> {
            long checksum = 0;
            for (int index; (index = next.getAndIncrement()) < work.size(); ) {
                long due = start + index * spacing;
                while (due - System.nanoTime() > 0) LockSupport.parkNanos(due - System.nanoTime());
                checksum += Items.fetch(port, index + 1L, work.get(index));
                if (work.get(index) == 0) lightLatency.recordValue(System.nanoTime() - due);
            }
            return checksum;
        };
        long checksum = 0;
        try (var threads = Executors.newFixedThreadPool(connections)) {
            for (Future<Long> part : threads.invokeAll(Collections.nCopies(connections, connection))) {
                checksum += part.get();
            }
        } catch (ExecutionException e) {
            throw new IOException("a request failed: " + e.getCause(), e);
        }
        return new Load(work.size(), System.nanoTime() - start, lightLatency.getValueAtPercentile(99) / 1e6, checksum);
    }
}
