package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What runnext's poller promises beyond behaving as the JDK's does. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "elsewhere the JDK's poller stays in place")
class NetpollTest {
    @Test
    void waitsThatBeganBeforeRunnextStartedEndAsUsual() throws Exception {
        run(Command.java(Mode.LIBRARY), Coexistence.EARLIER_WAITS);
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void threadsOfEveryKindAndSchedulerShareASocket(Mode mode) throws Exception {
        run(Command.java(mode), Coexistence.SHARED_SOCKET);
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void socketWaitsOutliveTheirClosedScheduler(Mode mode) throws Exception {
        run(Command.java(mode), Coexistence.SURVIVORS);
    }

    @Test
    void closedSchedulersLeaveNoDescriptorsOpen() throws Exception {
        run(Command.java(Mode.LIBRARY), Coexistence.MANY_SCHEDULERS);
    }

    @Test
    void waitsAreInOurPollerUnlessItIsSwitchedOff() throws Exception {
        assertThat(run(Setting.AGENT.java(), Coexistence.COUNT_WAITS)).asInt().isGreaterThanOrEqualTo(5);
        assertThat(run(Setting.AGENT_WITHOUT_NETPOLL.java(), Coexistence.COUNT_WAITS))
                .asInt()
                .isZero();
    }

    @ParameterizedTest
    @EnumSource
    void socketsArePolledPromptlyBesideRunQueuesThatNeverEmpty(Load load) throws Exception {
        String steps = Setting.AGENT_ON_ONE_PROCESSOR
                .java()
                .main(EchoBesideLoad.class, load)
                .run()
                .successfulOut();

        // The reader may wait for a poll and then for the rest of the chain's slice: some 60 steps in all.
        // A poll every 10 ms would make it 200 or more.
        assertThat(steps).asInt().isLessThan(100);
    }

    private static String run(Command java, Coexistence program) throws Exception {
        return java.add("-ea", "-esa").main(Coexistence.class, program).run().successfulOut();
    }
}
