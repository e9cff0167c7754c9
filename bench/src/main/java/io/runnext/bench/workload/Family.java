package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Toolkit;
import java.io.IOException;
import java.util.Arrays;

/**
 * What the families of workloads share. A workload is a method that runs one iteration under a {@link Meter} and
 * returns its checksum; the function of the same name in {@code bench/go} does the same work.
 */
abstract class Family<C, G> {
    final Toolkit<C, G> kit;
    final Parameters parameters;

    /** The body of one among several goroutines. */
    interface Member {
        long run(int index) throws InterruptedException, IOException;
    }

    Family(Toolkit<C, G> kit, Parameters parameters) {
        this.kit = kit;
        this.parameters = parameters;
    }

    /** Runs so many goroutines, waits for them, and adds up their results. */
    final long each(int count, Member member) throws InterruptedException {
        long[] results = new long[count];
        G group = start(results, member);
        kit.await(group);
        return sum(results);
    }

    /** Starts one goroutine that nobody waits for. */
    final void background(Member member) {
        start(new long[1], member);
    }

    /** Starts a goroutine for each result, and returns the group that waits for them. */
    final G start(long[] results, Member member) {
        G group = kit.group(results.length);
        for (int i = 0; i < results.length; i++) {
            int index = i;
            kit.go(() -> {
                try {
                    results[index] = member.run(index);
                } catch (InterruptedException | IOException e) {
                    throw new IllegalStateException(e);
                }
                kit.done(group);
            });
        }
        return group;
    }

    static long sum(long[] values) {
        return Arrays.stream(values).sum();
    }
}
