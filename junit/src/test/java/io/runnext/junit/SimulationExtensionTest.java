package io.runnext.junit;

import static io.runnext.Go.clock;
import static io.runnext.Go.go;
import static io.runnext.Go.sleep;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.runnext.Channel;
import io.runnext.Simulation;
import io.runnext.SimulationFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class SimulationExtensionTest {
    /** The tests under test. The build skips nested classes like this one. */
    static class Samples {
        private int runs;

        @SimulationTest(seeds = 3, firstSeed = 7)
        void sleepsForADay() throws InterruptedException {
            sleep(Duration.ofDays(1));
            assertThat(clock().instant()).isEqualTo("2000-01-02T00:00:00Z");
            assertThat(++runs).isOne();
        }

        @SimulationTest(seeds = 200)
        void failsSometimes() {
            assertThat(Simulation.random().nextInt(10)).isNotZero();
        }

        @SimulationTest
        void leaks() {
            go(() -> Channel.never().receive());
        }

        @SimulationTest(seeds = 1)
        void aborts() {
            abort();
        }
    }

    @Test
    void eachSeedRunsInVirtualTimeOnANewInstance() {
        assertThat(names(run("sleepsForADay", Map.of()).succeeded())).containsExactly("seed 7", "seed 8", "seed 9");
    }

    @Test
    void itStopsAtTheFirstFailingSeedWhichThenReplays() {
        Events all = run("failsSometimes", Map.of());
        long seed = all.started().count();
        assertThat(names(all.failed())).containsExactly("seed " + seed);
        assertThat(failure(all).getSuppressed()[0]).hasMessage("replay with -Drunnext.seed=" + seed);

        Events replay = run("failsSometimes", Map.of("runnext.seed", "" + seed));
        assertThat(names(replay.started())).isEqualTo(names(replay.failed())).containsExactly("seed " + seed);
    }

    @Test
    void aLeakFailsTheTest() {
        assertThat(failure(run("leaks", Map.of())))
                .isInstanceOf(SimulationFailure.class)
                .hasMessageContaining("leak");
    }

    @Test
    void anAssumptionAbortsAsInAnyTest() {
        assertThat(run("aborts", Map.of()).aborted().count()).isOne();
    }

    private static Events run(String method, Map<String, String> configuration) {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameters(configuration)
                .selectors(selectMethod(Samples.class, method))
                .execute()
                .testEvents();
    }

    private static List<String> names(Events events) {
        return events.map(event -> event.getTestDescriptor().getDisplayName()).toList();
    }

    private static Throwable failure(Events events) {
        return events.failed()
                .list()
                .getFirst()
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
    }
}
