package io.runnext.bench.run;

import io.runnext.bench.plan.Side;
import java.util.List;
import java.util.Optional;

/** All workloads at one number of Ps. */
public record Results(int procs, List<Row> rows) {
    /** The sides that ran anything, in the table's order. */
    public List<Side> sides() {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .map(Cell::side)
                .distinct()
                .sorted()
                .toList();
    }

    /** Those of the sides that have leads. */
    public List<Side> ourSides() {
        return sides().stream().filter(Side::isOurs).toList();
    }

    /** Those of the eleven throughput rows that ran. */
    public List<Row> throughputRows() {
        return rows.stream().filter(row -> row.workload().isThroughput()).toList();
    }

    /** The geometric mean over the throughput rows. If one has no lead there is none, so a failure cannot flatter. */
    public Optional<Double> meanLead(Side side) {
        List<Row> counted = throughputRows();
        if (counted.isEmpty() || counted.stream().anyMatch(row -> row.lead(side).isEmpty())) return Optional.empty();
        double logs = counted.stream()
                .mapToDouble(row -> Math.log(row.lead(side).orElseThrow()))
                .sum();
        return Optional.of(Math.exp(logs / counted.size()));
    }
}
