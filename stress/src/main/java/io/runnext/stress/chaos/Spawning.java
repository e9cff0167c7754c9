package io.runnext.stress.chaos;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Go;
import io.runnext.WaitGroup;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Trees and bursts of goroutines, wide enough to overflow a run queue. Each must run exactly once. */
final class Spawning {
    private static final ThreadLocal<Integer> OWN = new ThreadLocal<>();

    private final AtomicIntegerArray runs;
    private final WaitGroup group = new WaitGroup();
    private final int width;

    private Spawning(int count, int width) {
        this.runs = new AtomicIntegerArray(count);
        this.width = width;
    }

    static void start(Round round, SplittableRandom random) {
        var tree = new Spawning(1 + random.nextInt(6000), Round.pick(random, new Integer[] {1, 2, 10, 300, 6000}));
        round.start(Round.Cast.GOROUTINE, random, own -> {
            tree.spawn(0, own.split());
            tree.group.await();
            tree.checkAllRan();
        });
        round.atEnd(tree::checkAllRan);
    }

    private void spawn(int node, SplittableRandom random) {
        Go.Body body = () -> {
            check(OWN.get() == null, "a goroutine got another's thread local");
            OWN.set(node);
            long first = (long) node * width + 1;
            for (long child = first; child < Math.min(first + width, runs.length()); child++) {
                spawn((int) child, random.split());
            }
            Pauses.sometimes(random);
            check(Objects.equals(OWN.get(), node), "a goroutine lost its thread local");
            runs.incrementAndGet(node);
            if (random.nextInt(16) == 0) Thread.currentThread().interrupt(); // which must end with the goroutine
        };
        group.go(body);
    }

    private void checkAllRan() {
        for (int node = 0; node < runs.length(); node++) {
            check(runs.get(node) == 1, "goroutine %d ran %d times", node, runs.get(node));
        }
    }
}
