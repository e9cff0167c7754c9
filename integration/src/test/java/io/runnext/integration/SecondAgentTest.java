package io.runnext.integration;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import example.programs.Spinner;
import example.programs.Traced;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another agent that rewrites the same classes does its job, and runnext still preempts their loops. */
class SecondAgentTest {
    private static final Pattern HOPS_OF_ONE_TRACE = Pattern.compile("hops 00-(\\p{XDigit}{32})-\\S+ 00-\\1-");

    enum Order {
        RUNNEXT_FIRST,
        RUNNEXT_LAST
    }

    @ParameterizedTest
    @EnumSource
    void jacocoReportsCoverageOfTheOriginalClasses(Order order, @TempDir Path folder) throws Exception {
        Path data = folder.resolve("jacoco.exec");
        run(order, "jacoco.jar=destfile=" + data, Spinner.class);

        var recorded = new ExecFileLoader();
        recorded.load(data.toFile());
        var coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage)
                .analyzeAll(Jvm.TARGET
                        .resolve("test-classes/example/programs/Spinner.class")
                        .toFile());
        assertThat(coverage.getClasses().iterator().next().getMethods().stream()
                        .collect(toMap(
                                IMethodCoverage::getName,
                                method -> method.getLineCounter().getCoveredRatio())))
                .containsEntry("spin", 1.0)
                .containsEntry("neverCalled", 0.0);
    }

    @ParameterizedTest
    @EnumSource
    void openTelemetryCarriesEachTraceAcrossHops(Order order) throws Exception {
        String out = run(
                order,
                "opentelemetry.jar",
                Traced.class,
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                // Some resource providers ask the network where they are running.
                "-Dotel.java.enabled.resource.providers=none");

        assertThat(HOPS_OF_ONE_TRACE.matcher(out).results().map(hops -> hops.group(1)))
                .as(out)
                .hasSize(10)
                .doesNotHaveDuplicates();
    }

    private static String run(Order order, String agent, Class<?> program, Object... options) throws Exception {
        String other = "-javaagent:" + Jvm.TARGET.resolve("agents") + "/" + agent;
        Command java = switch (order) {
            case RUNNEXT_FIRST -> Command.java(Mode.AGENT).add(other);
            case RUNNEXT_LAST ->
                Command.java(Mode.STOCK).add(other).add(Mode.AGENT.options().toArray());
        };
        // With one carrier there is no spare to hand the processor to, so only a loop poll can end the spin.
        java.add("-Drunnext.required=true", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                .add(options);
        String out = Jvm.program(java, program).run().successfulOut();
        assertThat(out).containsSubsequence("preempted", Jvm.carrier(Mode.AGENT));
        return out;
    }
}
