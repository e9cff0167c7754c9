package io.runnext.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Scheduler;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.scheduler.SchedulerCore;
import io.runnext.testkit.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SamplerTest {
    private record Take(long start, long end) {}

    /** Otherwise each step of a backlog waits for another stack, and the trace's thread never catches up. */
    @Test
    void aWholePeriodFollowsAStackThatWasSlowInComing() throws Exception {
        List<Take> takes = new ArrayList<>();
        var sampler = new Sampler(_ -> {
            long start = SchedulerCore.realTime();
            LockSupport.parkNanos(2 * Sampler.RUN_PERIOD_NANOS);
            takes.add(new Take(start, SchedulerCore.realTime()));
            return new StackTraceElement[0];
        });
        var stop = new AtomicBoolean();
        var running = new CompletableFuture<SchedulerCore>();
        try (Scheduler scheduler = Scheduler.builder().maxProcs(1).build()) {
            scheduler.go(() -> {
                running.complete(Schedulers.current());
                while (!stop.get()) Thread.onSpinWait();
            });
            try {
                SchedulerCore core = running.get();
                var recorder = new Recorder(core, new Origins());
                Await.until("five stacks are taken", () -> {
                    sampler.round(core, recorder);
                    return takes.size() >= 5;
                });
            } finally {
                stop.set(true);
            }
        }

        for (int i = 1; i < takes.size(); i++) {
            assertThat(takes.get(i).start() - takes.get(i - 1).end()).isGreaterThanOrEqualTo(Sampler.RUN_PERIOD_NANOS);
        }
    }
}
