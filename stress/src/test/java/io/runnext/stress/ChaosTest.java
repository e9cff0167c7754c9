package io.runnext.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class ChaosTest {
    @ParameterizedTest
    @CsvSource({"LIBRARY, 1000", "AGENT, 2000"})
    void randomProgramsLoseNothingAndLeakNothing(Mode mode, int seed) throws Exception {
        assertPasses(Configuration.G1.chaos(mode, "--seconds=8", "--seed=" + seed, "--soak"));
    }

    @ParameterizedTest
    @CsvSource({
        "SERIAL, AGENT, 3000",
        "PARALLEL, LIBRARY, 4000",
        "ZGC, AGENT, 5000",
        "COMPACT_HEADERS, AGENT, 6000",
        "INTERPRETER, LIBRARY, 7000",
        "ONE_CPU, LIBRARY, 8000"
    })
    void randomProgramsRunOnEveryJvm(Configuration configuration, Mode mode, int seed) throws Exception {
        assertPasses(configuration.chaos(mode, "--seconds=2", "--seed=" + seed));
    }

    private static void assertPasses(Command chaos) throws Exception {
        assertThat(chaos.run().successfulOut()).contains("rounds passed");
    }
}
