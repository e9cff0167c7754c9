package io.runnext.bench.run;

import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One workload on every side that ran it. */
public record Row(Workload workload, Map<String, Integer> parameters, List<Cell> cells) {
    /** The cell of one side. */
    public Optional<Cell> cell(Side side) {
        return cells.stream().filter(cell -> cell.side() == side).findAny();
    }

    /** The peer with the best figure. */
    public Optional<Cell> bestPeer() {
        return cells.stream()
                .filter(cell ->
                        workload.competesWith(cell.side()) && cell.figure().isPresent())
                .max(Comparator.comparingDouble(
                        cell -> workload.lead(cell.figure().orElseThrow(), 1)));
    }

    /** How many times better a side is than the best peer. */
    public Optional<Double> lead(Side side) {
        return cell(side)
                .flatMap(Cell::figure)
                .flatMap(ours -> bestPeer().flatMap(Cell::figure).map(theirs -> workload.lead(ours, theirs)))
                .filter(lead -> lead > 0 && Double.isFinite(lead));
    }

    /** What makes the benchmark fail: differing checksums, any crash, and any of our sides that did not finish. */
    public List<String> problems() {
        var problems = new ArrayList<String>();
        for (Cell cell : cells) {
            if (cell.outcome() == Outcome.FAILED || (cell.side().isOurs() && cell.outcome() != Outcome.FINISHED)) {
                problems.add(
                        workload + " on " + cell.side() + ": " + cell.outcome().label());
            }
        }
        if (cells.stream().flatMap(cell -> checksums(cell).stream()).distinct().count() > 1) {
            problems.add(workload + ": the checksums differ: "
                    + cells.stream()
                            .map(cell -> cell.side() + "=" + checksums(cell))
                            .toList());
        }
        return problems;
    }

    private static List<Long> checksums(Cell cell) {
        return cell.runs().stream().map(Run::checksum).distinct().toList();
    }
}
