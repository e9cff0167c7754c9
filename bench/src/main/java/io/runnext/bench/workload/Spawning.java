package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Toolkit;
import java.lang.management.ManagementFactory;

/** What goroutines cost to start and to keep. */
final class Spawning<C, G> extends Family<C, G> {
    /** Taken once, so that what a runtime keeps from earlier iterations counts too. */
    private long baselineBytes;

    Spawning(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long spawn(Meter meter) throws InterruptedException {
        long[] results = new long[parameters.get("goroutines")];
        meter.start();
        G group = kit.group(results.length);
        for (int i = 0; i < results.length; i++) {
            int index = i;
            kit.go(() -> {
                results[index] = index + 1L;
                kit.done(group);
            });
        }
        kit.await(group);
        meter.stop(results.length);
        return sum(results);
    }

    long tree(Meter meter) throws InterruptedException {
        int leaves = parameters.get("leaves");
        meter.start();
        C root = kit.channel(0);
        startNode(root, 0, leaves, parameters.get("fanout"));
        long total = kit.receive(root);
        meter.stop(leaves);
        return total;
    }

    private void startNode(C parent, int first, int leaves, int fanout) {
        kit.go(() -> {
            try {
                kit.send(parent, leaves == 1 ? first : sumChildren(first, leaves, fanout));
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private long sumChildren(int first, int leaves, int fanout) throws InterruptedException {
        C results = kit.channel(0);
        int share = Math.ceilDiv(leaves, fanout);
        int children = 0;
        for (int offset = 0; offset < leaves; offset += share) {
            startNode(results, first + offset, Math.min(share, leaves - offset), fanout);
            children++;
        }
        long total = 0;
        for (int i = 0; i < children; i++) {
            total += kit.receive(results);
        }
        return total;
    }

    long parked(Meter meter) throws InterruptedException {
        long[] results = new long[parameters.get("goroutines")];
        if (baselineBytes == 0) baselineBytes = liveBytes();
        C gate = kit.channel(0);
        G started = kit.group(results.length);
        G finished = kit.group(results.length);
        meter.start();
        for (int i = 0; i < results.length; i++) {
            int index = i;
            kit.go(() -> {
                kit.done(started);
                try {
                    if (kit.receiveOrNull(gate) == null) results[index] = index + 1L;
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                kit.done(finished);
            });
        }
        kit.await(started);
        meter.stop(results.length);
        Thread.sleep(20); // the last few have yet to park
        meter.report((double) (liveBytes() - baselineBytes) / results.length);
        kit.close(gate, results.length);
        kit.await(finished);
        return sum(results);
    }

    /** The stacks of parked virtual threads are in the heap. */
    private static long liveBytes() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
