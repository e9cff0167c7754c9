package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.toolkit.Toolkit;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Repeats one workload on one Java side: first the warm-up, then the measurement. */
public final class Iterations {
    private final Toolkit<?, ?> kit;
    private final Parameters parameters;
    private final Iteration iteration;

    private interface Iteration {
        long run(Meter meter) throws InterruptedException, IOException;
    }

    /** Prepares a workload that is not a service. */
    public Iterations(Workload workload, Toolkit<?, ?> kit, Parameters parameters) {
        this.kit = kit;
        this.parameters = parameters;
        var spawning = new Spawning<>(kit, parameters);
        var messaging = new Messaging<>(kit, parameters);
        var sleeping = new Sleeping<>(kit, parameters);
        iteration = switch (workload) {
            case SPAWN -> spawning::spawn;
            case TREE -> spawning::tree;
            case PARKED -> spawning::parked;
            case PINGPONG -> messaging::pingpong;
            case RING -> messaging::ring;
            case PIPELINE -> messaging::pipeline;
            case WORKERS -> messaging::workers;
            case SELECT -> messaging::select;
            case TIMEOUTS -> messaging::timeouts;
            case MUTEX -> messaging::mutex;
            case SLEEPERS -> sleeping::sleepers;
            case NAP -> sleeping::nap;
            case HOGS -> sleeping::hogs;
            case TRICKLE -> sleeping::trickle;
            case IDLE -> sleeping::idle;
            case ECHO -> new Echo<>(kit, parameters)::echo;
            case LOGS -> new Logs<>(kit, parameters)::logs;
            case STORE -> new Store<>(kit, parameters)::store;
            case GRAPH -> new Graph<>(kit, parameters)::graph;
            case HTTP, MIXED -> throw new IllegalArgumentException(workload + " is a service");
        };
    }

    /** Hands over each iteration as it ends. One that starved is the last. */
    public void run(Consumer<Sample> report) {
        if (repeat(false, parameters.millis("warmup"), 0, report)) {
            repeat(true, parameters.millis("measure"), parameters.get("iterations"), report);
        }
    }

    private boolean repeat(boolean measured, Duration duration, int atLeast, Consumer<Sample> report) {
        long start = System.nanoTime();
        for (int done = 0; done < atLeast || System.nanoTime() - start < duration.toNanos(); done++) {
            Sample sample = once(new Meter(measured));
            report.accept(sample);
            if (sample.starved()) return false;
        }
        return true;
    }

    /** A goroutine leads the iteration, as in Go, where main is one. */
    private Sample once(Meter meter) {
        var result = new CompletableFuture<Sample>();
        kit.go(() -> {
            try {
                result.complete(meter.sample(iteration.run(meter)));
            } catch (InterruptedException | IOException | RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return result.join();
    }
}
