package io.runnext.integration;

import static org.assertj.core.api.Assertions.assertThat;

import example.programs.SchedulerSettings;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import org.junit.jupiter.api.Test;

/** The JDK's scheduler properties and its MXBean mean the same with the agent. */
class SchedulerSettingsTest {
    @OnBothSchedulers
    void parallelismFollowsItsProperty(Mode mode) throws Exception {
        assertThat(observe(mode, "parallelism", "parallelism=7")).contains("parallelism 7.");
    }

    @OnBothSchedulers
    void maxPoolSizeCapsParallelism(Mode mode) throws Exception {
        assertThat(observe(mode, "parallelism", "parallelism=7", "maxPoolSize=3"))
                .contains("parallelism 3.");
    }

    @OnBothSchedulers
    void pinnedThreadsAllFinishOnNoMoreCarriersThanMaxPoolSize(Mode mode) throws Exception {
        assertThat(observe(mode, "carriers", "parallelism=2", "maxPoolSize=3")).containsPattern("carriers [23]\\.");
    }

    @OnBothSchedulers
    void theBeanRaisesParallelismAndRefusesZero(Mode mode) throws Exception {
        assertThat(observe(mode, "resize", "parallelism=1")).contains("refused 0, kept 5.");
    }

    @OnBothSchedulers
    void theBeanCountsCarriersAndMountedAndQueuedThreads(Mode mode) throws Exception {
        assertThat(observe(mode, "queue", "maxPoolSize=1"))
                .contains("busy [parallelism=1, size=1, mounted=1, queued=10]")
                .contains("idle [parallelism=1, size=1, mounted=0, queued=0]");
    }

    @Test
    void jmxTellsThatRunnextIsActive() throws Exception {
        assertThat(askWhetherActive(Command.java(Mode.AGENT))).contains("active true", Jvm.carrier(Mode.AGENT));
    }

    @Test
    void jmxTellsThatRunnextIsSwitchedOff() throws Exception {
        assertThat(askWhetherActive(Command.java(Mode.AGENT).add("-Drunnext.enabled=false")))
                .contains("active false", Jvm.carrier(Mode.STOCK));
    }

    @Test
    void theEnvironmentSwitchesRunnextOffToo() throws Exception {
        assertThat(askWhetherActive(Command.java(Mode.AGENT).env("RUNNEXT_ENABLED", false)))
                .contains("active false", Jvm.carrier(Mode.STOCK));
    }

    private static String askWhetherActive(Command java) throws Exception {
        return Jvm.program(java, SchedulerSettings.class, "active", Jvm.SCHEDULER_BEAN)
                .run()
                .successfulOut();
    }

    private static String observe(Mode mode, String situation, String... properties) throws Exception {
        Command java = Command.java(mode);
        for (String property : properties) java.add("-Djdk.virtualThreadScheduler." + property);
        String out = Jvm.program(java, SchedulerSettings.class, situation).run().successfulOut();
        assertThat(out).contains(Jvm.carrier(mode));
        return out;
    }
}
