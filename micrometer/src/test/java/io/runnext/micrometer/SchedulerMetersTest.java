package io.runnext.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Scheduler;
import io.runnext.testkit.Await;
import org.junit.jupiter.api.Test;

class SchedulerMetersTest {
    @Test
    void metersFollowTheSchedulerAfterTheBinderIsDropped() throws Exception {
        var registry = new SimpleMeterRegistry();
        Channel<String> gate = Channel.unbuffered();
        try (Scheduler scheduler = Scheduler.builder().maxProcs(3).build()) {
            new SchedulerMeters(scheduler).bindTo(registry);
            System.gc();
            var waiting = registry.get("runnext.goroutines")
                    .tags("state", "waiting", "scheduler", scheduler.toString())
                    .gauge();
            var idle = registry.get("runnext.processors").tag("state", "idle").gauge();
            try {
                for (int i = 0; i < 10; i++) {
                    scheduler.go(() -> {
                        Go.blocking(() -> {});
                        gate.receive();
                    });
                }
                Await.until("ten wait beside idle processors", () -> waiting.value() == 10 && idle.value() == 3);

                assertThat(registry.get("runnext.spawns").functionCounter().count())
                        .isEqualTo(10);
                assertThat(registry.get("runnext.handoffs").functionCounter().count())
                        .isEqualTo(10);
                assertThat(registry.get("runnext.latency.samples")
                                .tag("le", "+Inf")
                                .functionCounter()
                                .count())
                        .isGreaterThanOrEqualTo(10);
            } finally {
                for (int i = 0; i < 10; i++) gate.send("go");
            }
            Await.until("none waits", () -> waiting.value() == 0);
        }
    }
}
