package io.runnext.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChaosTest {
    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void randomProgramsLoseNothingAndLeakNothing(Mode mode) throws Exception {
        assertPasses(Configuration.G1.chaos(mode, "--seconds=8", "--seed=" + 1000 * mode.ordinal(), "--soak"));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "G1")
    void randomProgramsRunOnEveryJvm(Configuration configuration) throws Exception {
        Mode mode = configuration.ordinal() % 2 == 0 ? Mode.LIBRARY : Mode.AGENT;
        assertPasses(configuration.chaos(mode, "--seconds=2", "--seed=" + 10_000 * configuration.ordinal()));
    }

    private static void assertPasses(Command chaos) throws Exception {
        assertThat(chaos.run().successfulOut()).contains("rounds passed");
    }
}
