package io.runnext.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.channel.ChannelModels;
import io.runnext.internal.scheduler.IdleModels;
import io.runnext.internal.scheduler.LockModels;
import io.runnext.internal.scheduler.RunQueueModels;
import io.runnext.internal.timer.TimerModels;
import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ModelChecksTest {
    private static final int FEW = 300;

    /** Each group gets a JVM and a time-out of its own. */
    static final List<List<Class<?>>> GROUPS = List.of(
            List.of(RunQueueModels.class, TimerModels.class, IdleModels.class),
            List.of(ChannelModels.class),
            List.of(LockModels.class));

    @ParameterizedTest
    @FieldSource("GROUPS")
    void modelsHoldUnderTheFirstSchedules(List<Class<?>> group) throws Exception {
        assertAllHold(FEW, group);
    }

    @ParameterizedTest
    @FieldSource("GROUPS")
    @Tag("long")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void modelsHoldUnderManySchedules(List<Class<?>> group) throws Exception {
        assertAllHold(20_000, group);
    }

    @Test
    void aRaceThatNeedsOneSwitchIsFound() throws Exception {
        assertThat(explore(FEW, List.of(Models.Unsound.class)).err()).contains("broken: no update is lost");
    }

    private static void assertAllHold(int schedules, List<Class<?>> group) throws Exception {
        assertThat(explore(schedules, group).successfulOut()).contains("all models hold");
    }

    private static Child.Result explore(int schedules, List<Class<?>> classes) throws Exception {
        Command command = Command.java(Mode.LIBRARY)
                .add("-XX:+EnableDynamicAgentLoading", "-XX:ActiveProcessorCount=1") // so that nothing spins first
                .add("-XX:TieredStopAtLevel=" + (schedules == FEW ? 1 : 4)) // C2 would be most of a short run
                .main(Models.class, schedules);
        classes.forEach(models -> command.add(models.getName()));
        return command.run();
    }
}
