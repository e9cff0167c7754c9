package io.runnext.bench.report;

import static io.runnext.bench.plan.Side.AGENT;
import static io.runnext.bench.plan.Side.GO;
import static io.runnext.bench.plan.Side.JDK;
import static io.runnext.bench.plan.Side.JOX;
import static io.runnext.bench.plan.Side.LIBRARY;
import static io.runnext.bench.plan.Side.PLATFORM;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.run.Cell;
import io.runnext.bench.run.Outcome;
import io.runnext.bench.run.Results;
import io.runnext.bench.run.Row;
import io.runnext.bench.run.Run;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class ReportsTest {
    private static final Row SPAWN = row(Workload.SPAWN, cell(GO, 900), cell(JDK, 1234), cell(AGENT, 45, 50, 55));
    private static final Results RESULTS = new Results(
            2,
            List.of(
                    SPAWN,
                    row(Workload.RING, cell(GO, 200), cell(JOX, 100), cell(AGENT, 200), cell(PLATFORM, 1)),
                    row(Workload.HOGS, cell(GO, 20), new Cell(JDK, Outcome.STARVED, List.of()), cell(AGENT, 0.5)),
                    row(Workload.HTTP, cell(GO, 90_000), cell(JDK, 20_000), cell(AGENT, 30_000))));

    private static Row row(Workload workload, Cell... cells) {
        return new Row(workload, Map.of(), List.of(cells));
    }

    private static Cell cell(Side side, double... figures) {
        return new Cell(
                side,
                Outcome.FINISHED,
                Arrays.stream(figures)
                        .mapToObj(figure -> new Run(figure, figure, 2 * figure, 10 * figure, 1.0, null, 0))
                        .toList());
    }

    private static String tables(Results results) {
        return Tables.render(results).replaceAll(" +", " ");
    }

    @Test
    void leadsAreOverTheBetterPeerAndTheMeanCoversOnlyThroughput() {
        assertThat(tables(RESULTS)).endsWith("""
                | spawn | go | 5x | 18.0x |
                | ring | jox | 1.3x | ! 0.50x |
                | geometric mean of 2 | | 2x | 3.00x |
                | hogs | go | 10x | 40.0x |
                | http | jdk | 1.2x | 1.50x |
                """);
    }

    @Test
    void hogsHasALowerTargetWithoutTheAgent() {
        Row hogs = row(Workload.HOGS, cell(GO, 20), cell(LIBRARY, 4), cell(AGENT, 4));

        assertThat(tables(new Results(2, List.of(hogs)))).endsWith("| hogs | go | 3x / 10x | 5.00x | ! 5.00x |\n");
    }

    @Test
    void figuresComeWithSpreadCpuTimeAndColdStart() {
        assertThat(tables(RESULTS))
                .contains("| spawn | ns/goroutine | 900 +-0% | 1,230 +-0% | - | 50 +-10% | - |")
                .contains("| spawn | ns | 900 / 1,800 | 1,230 / 2,470 | - | 50 / 100 | - |")
                .contains("| spawn | ns/goroutine | 9,000 | 12,300 | - | 500 | - |")
                .contains("| hogs | ms late, p99 | 20 +-0% | never wakes |");
    }

    @Test
    void aRowThatFailedAfterAGoodRunLeavesNoMean() {
        Row failed = row(
                Workload.RING,
                cell(GO, 200),
                new Cell(AGENT, Outcome.FAILED, cell(AGENT, 1).runs()));

        assertThat(new Results(2, List.of(SPAWN, failed)).meanLead(AGENT)).isEmpty();
    }

    @Test
    void aSideThatWasNotWarmIsNamed() {
        var warming = new Cell(JDK, Outcome.FINISHED, List.of(new Run(1, 1, 1, 1.0, 0.6, null, 0)));

        assertThat(tables(new Results(2, List.of(row(Workload.TREE, cell(GO, 1), warming)))))
                .endsWith("): tree on jdk\n");
    }

    @Test
    void aLossIsDrawnAsABarToTheLeftOfWhereGainsStart() throws Exception {
        String spawn = "//*[.='18.0x']/preceding-sibling::*[1]";
        String ring = "//*[.='0.50x']/preceding-sibling::*[1]";

        assertThat(inChart(ring + "/@x + " + ring + "/@width - " + spawn + "/@x"))
                .isBetween(-0.2, 0.2);
        assertThat(inChart(spawn + "/@width div " + ring + "/@width")).isBetween(4.16, 4.18);
    }

    private static double inChart(String expression) throws Exception {
        var svg = new InputSource(new StringReader(Chart.render(List.of(RESULTS))));
        return XPathFactory.newInstance().newXPath().evaluateExpression(expression, svg, Double.class);
    }

    @Test
    void jsonHoldsEveryRunAndTheLead() {
        var ours = JsonParser.parseString(Json.render(List.of(RESULTS)))
                .getAsJsonObject()
                .getAsJsonArray("results")
                .get(0)
                .getAsJsonObject()
                .getAsJsonObject("workloads")
                .getAsJsonObject("spawn")
                .getAsJsonObject("sides")
                .getAsJsonObject("agent");

        assertThat(ours.get("lead").getAsDouble()).isEqualTo(18);
        assertThat(ours.getAsJsonArray("runs")).hasSize(3);
    }
}
