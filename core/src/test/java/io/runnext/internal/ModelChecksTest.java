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

class ModelChecksTest {
    private static final List<Class<?>> MODELS =
            List.of(RunQueueModels.class, ChannelModels.class, LockModels.class, TimerModels.class, IdleModels.class);

    @Test
    void modelsHoldUnderTheFirstSchedules() throws Exception {
        assertAllHold(300);
    }

    @Test
    @Tag("long")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void modelsHoldUnderManySchedules() throws Exception {
        assertAllHold(20_000);
    }

    @Test
    void aRaceThatNeedsOneSwitchIsFound() throws Exception {
        assertThat(explore(300, List.of(Models.Unsound.class)).err()).contains("broken: no update is lost");
    }

    private static void assertAllHold(int schedules) throws Exception {
        assertThat(explore(schedules, MODELS).successfulOut()).contains("all models hold");
    }

    private static Child.Result explore(int schedules, List<Class<?>> classes) throws Exception {
        Command command = Command.java(Mode.LIBRARY)
                .add("-XX:+EnableDynamicAgentLoading", "-XX:ActiveProcessorCount=1") // so that nothing spins first
                .main(Models.class, schedules);
        classes.forEach(models -> command.add(models.getName()));
        return command.run();
    }
}
