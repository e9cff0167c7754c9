package io.runnext.bench.report;

import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.run.Cell;
import io.runnext.bench.run.Outcome;
import io.runnext.bench.run.Results;
import io.runnext.bench.run.Row;
import io.runnext.bench.run.Run;
import io.runnext.bench.run.Spread;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The results as Markdown tables, padded to read well in a terminal. */
public final class Tables {
    private static final String NONE = "-";

    /** The drift under which a side was still getting faster while it was measured. */
    private static final double NOT_WARM = 0.85;

    private final Results results;

    private Tables(Results results) {
        this.results = results;
    }

    /** All tables for one number of Ps, with the leads last, where a terminal leaves them in view. */
    public static String render(Results results) {
        var tables = new Tables(results);
        return "## " + results.procs() + " P\n"
                + section("Wall / CPU time, in ns for each operation", tables.times())
                + section("The first iteration, before any warm-up", tables.cold())
                + section("Median of the runs, +- half their range", tables.figures())
                + section("Lead over the better peer (! is short of the target)", tables.leads())
                + tables.warnings();
    }

    private List<List<String>> figures() {
        var lines = new ArrayList<List<String>>();
        lines.add(heading());
        for (Row row : results.rows()) {
            lines.add(line(row, row.workload().unit(), cell -> withSpread(cell, Run::figure)));
            if (row.workload() == Workload.HTTP) {
                lines.add(line(row, "ms, p99", cell -> withSpread(cell, Run::p99Millis)));
            }
        }
        return lines;
    }

    private List<List<String>> times() {
        var lines = new ArrayList<List<String>>();
        lines.add(heading());
        for (Row row : results.rows()) {
            if (row.workload().isThroughput() || row.workload().isProgram() || row.workload() == Workload.HTTP) {
                lines.add(line(row, "ns", cell -> median(cell, Run::wall) + " / " + median(cell, Run::cpu)));
            }
        }
        return lines;
    }

    private List<List<String>> cold() {
        var lines = new ArrayList<List<String>>();
        lines.add(heading());
        for (Row row : results.throughputRows()) {
            lines.add(line(row, row.workload().unit(), cell -> median(cell, Run::cold)));
        }
        return lines;
    }

    private List<List<String>> leads() {
        if (results.ourSides().isEmpty()) return List.of();
        var lines = new ArrayList<List<String>>();
        var heading = new ArrayList<>(List.of("workload", "better peer", "target"));
        results.ourSides().forEach(side -> heading.add(side.toString()));
        lines.add(heading);
        for (Row row : results.rows()) {
            String peer = row.bestPeer().map(cell -> cell.side().toString()).orElse(NONE);
            lines.add(leadLine(row.workload().toString(), peer, row.workload()::target, row::lead));
        }
        int counted = results.throughputRows().size();
        if (counted > 0) {
            lines.add(
                    1 + counted,
                    leadLine("geometric mean of " + counted, "", _ -> Workload.MEAN_TARGET, results::meanLead));
        }
        return lines;
    }

    private List<String> leadLine(
            String name, String peer, ToDoubleFunction<Side> targetOf, Function<Side, Optional<Double>> leadOf) {
        List<String> targets = results.ourSides().stream()
                .map(side -> Numbers.figure(targetOf.applyAsDouble(side)) + "x")
                .toList();
        boolean alike = targets.stream().distinct().count() == 1;
        var line = new ArrayList<>(List.of(name, peer, alike ? targets.getFirst() : String.join(" / ", targets)));
        for (Side side : results.ourSides()) {
            line.add(leadOf.apply(side)
                    .map(lead -> (lead < targetOf.applyAsDouble(side) ? "! " : "") + Numbers.lead(lead))
                    .orElse(NONE));
        }
        return line;
    }

    private String warnings() {
        var unsettled = new ArrayList<String>();
        for (Row row : results.throughputRows()) {
            for (Cell cell : row.cells()) {
                if (cell.spread(Run::drift)
                        .filter(drift -> drift.median() < NOT_WARM)
                        .isPresent()) {
                    unsettled.add(row.workload() + " on " + cell.side());
                }
            }
        }
        return unsettled.isEmpty()
                ? ""
                : "\nStill getting faster while measured (try --set warmup=3000): " + String.join(", ", unsettled)
                        + "\n";
    }

    private List<String> heading() {
        var heading = new ArrayList<>(List.of("workload", "unit"));
        results.sides().forEach(side -> heading.add(side.toString()));
        return heading;
    }

    private List<String> line(Row row, String unit, Function<Cell, String> text) {
        var line = new ArrayList<>(List.of(row.workload().toString(), unit));
        for (Side side : results.sides()) {
            line.add(row.cell(side)
                    .map(cell -> cell.outcome() == Outcome.FINISHED
                            ? text.apply(cell)
                            : cell.outcome().label())
                    .orElse(NONE));
        }
        return line;
    }

    private static String median(Cell cell, Function<Run, @Nullable Double> quantity) {
        return cell.spread(quantity).map(Spread::median).map(Numbers::figure).orElse(NONE);
    }

    private static String withSpread(Cell cell, Function<Run, @Nullable Double> quantity) {
        return cell.spread(quantity)
                .map(spread -> Numbers.figure(spread.median()) + " +-" + Math.round(spread.percent()) + "%")
                .orElse(NONE);
    }

    /** The first line is the heading, and the first two columns are words. A table with no rows is left out. */
    private static String section(String title, List<List<String>> lines) {
        if (lines.size() < 2) return "";
        int[] widths = new int[lines.getFirst().size()];
        for (List<String> line : lines) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], line.get(column).length());
            }
        }
        var rule = new ArrayList<String>();
        for (int column = 0; column < widths.length; column++) {
            rule.add("-".repeat(widths[column] - 1) + (column < 2 ? "-" : ":"));
        }
        var ruled = new ArrayList<>(lines);
        ruled.add(1, rule);
        var text = new StringBuilder("\n" + title + "\n\n");
        for (List<String> line : ruled) {
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - line.get(column).length());
                text.append("| ")
                        .append(column < 2 ? line.get(column) + padding : padding + line.get(column))
                        .append(' ');
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
