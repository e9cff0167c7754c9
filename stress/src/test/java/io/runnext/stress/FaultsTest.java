package io.runnext.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.stress.faults.Fault;
import io.runnext.testkit.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class FaultsTest {
    @ParameterizedTest
    @EnumSource
    void theSchedulerSurvives(Fault fault) throws Exception {
        assertThat(fault.command(Mode.LIBRARY, 1).run().successfulOut()).contains("survived");
    }

    @Test
    void theAgentSurvivesAFullHeap() throws Exception {
        assertThat(Fault.OUT_OF_MEMORY.command(Mode.AGENT, 1).run().successfulOut())
                .contains("survived");
    }

    @Test
    void randomProgramsSurviveBeingStoppedAndContinued() throws Exception {
        assertThat(Suspension.chaos(Mode.AGENT, 3).successfulOut()).contains("rounds passed");
    }
}
