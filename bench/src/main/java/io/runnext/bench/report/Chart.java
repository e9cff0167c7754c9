package io.runnext.bench.report;

import com.google.errorprone.annotations.FormatMethod;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Workload;
import io.runnext.bench.run.Results;
import io.runnext.bench.run.Row;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The leads as an SVG bar chart. The scale is logarithmic and bars start at 1, so a loss mirrors an equal gain. */
public final class Chart {
    private static final int WIDTH = 760;
    private static final int PLOT_LEFT = 130;
    private static final int PLOT_RIGHT = 680;
    private static final int BAR = 13;
    private static final int GAP = 15;
    private static final List<String> COLOURS = List.of("#1f6fb5", "#e08a1e", "#5a9e6f");

    private final StringBuilder body = new StringBuilder();

    /** The ends of the scale, as powers of two. */
    private final int lowest;

    private final int highest;

    /** Where the next thing is drawn. */
    private int y;

    private Chart(List<Results> all) {
        var range = new DoubleSummaryStatistics();
        range.accept(0.5);
        range.accept(Workload.MEAN_TARGET);
        for (Results results : all) {
            for (Row row : results.rows()) {
                range.accept(row.workload().target());
                results.ourSides().forEach(side -> row.lead(side).ifPresent(range::accept));
            }
        }
        lowest = (int) Math.floor(log2(range.getMin()));
        highest = (int) Math.ceil(log2(range.getMax()));
    }

    /** One panel for each number of Ps. */
    public static String render(List<Results> all) {
        var chart = new Chart(all);
        all.forEach(chart::panel);
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %2$d" width="%1$d" height="%2$d" \
                font-family="system-ui, sans-serif" font-size="12" fill="#222" role="img">
                <title>runnext's lead over the better of Go and stock virtual threads</title>
                <rect width="%1$d" height="%2$d" fill="#fff"/>
                %3$s</svg>
                """, WIDTH, chart.y, chart.body);
    }

    private void panel(Results results) {
        List<Side> sides = results.ourSides();
        y += 28;
        add(
                "<text x='16' y='%d' font-size='16' font-weight='600'>Lead over the better peer, %d P</text>",
                y, results.procs());
        y += 22;
        legend(sides);
        y += 14;
        int top = y;
        int gridAt = body.length();
        List<Row> throughput = results.throughputRows();
        throughput.forEach(row -> group(row, sides));
        if (!throughput.isEmpty()) {
            group(
                    "<tspan font-weight='700'>mean of " + throughput.size() + "</tspan>",
                    _ -> Workload.MEAN_TARGET,
                    sides,
                    results::meanLead);
            y += GAP;
        }
        results.rows().stream().filter(row -> !row.workload().isThroughput()).forEach(row -> group(row, sides));
        y += GAP;
        String bars = body.substring(gridAt); // the grid goes under the bars, but needs their height
        body.setLength(gridAt);
        grid(top);
        body.append(bars);
        y += 32;
    }

    private void legend(List<Side> sides) {
        int x = PLOT_LEFT;
        for (int i = 0; i < sides.size(); i++, x += 85) {
            add("<rect x='%d' y='%d' width='11' height='11' fill='%s'/>", x, y - 10, COLOURS.get(i));
            add("<text x='%d' y='%d'>%s</text>", x + 16, y, sides.get(i));
        }
        marker(x + 5, y - 8);
        add("<text x='%d' y='%d'>target</text>", x + 16, y);
    }

    private void grid(int top) {
        for (int power = lowest; power <= highest; power++) {
            double lead = Math.pow(2, power);
            add("<path d='M%.1f %dV%d' stroke='%s'/>", x(lead), top, y, power == 0 ? "#555" : "#e4e4e4");
            String label = power < 0 ? "1/" + (1L << -power) : (1L << power) + "x";
            add("<text x='%.1f' y='%d' text-anchor='middle' fill='#555'>%s</text>", x(lead), y + 16, label);
        }
    }

    private void group(Row row, List<Side> sides) {
        group(row.workload().toString(), row.workload()::target, sides, row::lead);
    }

    private void group(
            String label, ToDoubleFunction<Side> targetOf, List<Side> sides, Function<Side, Optional<Double>> leadOf) {
        y += GAP;
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", PLOT_LEFT - 14, y + BAR * sides.size() / 2 + 4, label);
        sides.stream().mapToDouble(targetOf).distinct().forEach(target -> marker(x(target), y - 7));
        for (int i = 0; i < sides.size(); i++, y += BAR) {
            String colour = COLOURS.get(i);
            leadOf.apply(sides.get(i)).ifPresent(lead -> bar(lead, colour));
        }
    }

    private void bar(double lead, String colour) {
        double left = x(Math.min(1, lead));
        double right = x(Math.max(1, lead));
        add("<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>", left, y, right - left, BAR - 1, colour);
        add("<text x='%.1f' y='%d' font-size='11'>%s</text>", right + 5, y + BAR - 3, Numbers.lead(lead));
    }

    private void marker(double x, int top) {
        add("<path d='M%.1f %dh8l-4 7z'/>", x - 4, top);
    }

    private double x(double lead) {
        return PLOT_LEFT + (log2(lead) - lowest) / (highest - lowest) * (PLOT_RIGHT - PLOT_LEFT);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    @FormatMethod
    private void add(String format, Object... values) {
        body.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
