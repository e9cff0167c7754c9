package io.runnext.bench.run;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Size;
import io.runnext.bench.plan.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Decides which processes run, in which order and for how long.
 *
 * @param sides the sides that are wanted; each runs the workloads that it can
 * @param runs processes for each side of a workload
 * @param changes parameters that override the defaults
 */
public record Runner(
        List<Side> sides,
        int runs,
        Size size,
        Map<String, Integer> changes,
        Measurer measurer,
        Consumer<String> progress) {

    /** The source of figures. */
    public interface Measurer {
        /** Measures one side of one workload once. */
        Run measure(Workload workload, Side side, Parameters parameters)
                throws IOException, InterruptedException, NoResultException;
    }

    /** Runs one workload. The sides take turns, so that a change in the machine's speed falls on all of them. */
    public Row run(Workload workload, int procs) throws IOException, InterruptedException {
        Parameters common = Parameters.of(workload, size).with(Map.of("procs", procs));
        List<Side> order = sides.stream().filter(workload::runsOn).toList();
        var cells = new EnumMap<Side, Cell>(Side.class);
        for (int round = 1; round <= runs; round++) {
            for (Side side : round % 2 == 1 ? order : order.reversed()) {
                Cell cell = cells.getOrDefault(side, new Cell(side, Outcome.FINISHED, List.of()));
                if (cell.outcome() != Outcome.FINISHED) continue;
                String place =
                        String.format(Locale.ROOT, "%s, %d P, run %d/%d, %s: ", workload, procs, round, runs, side);
                cells.put(
                        side,
                        addRun(
                                cell,
                                workload,
                                common.with(timing(workload, side)).with(changes),
                                place));
            }
        }
        return new Row(workload, common.with(changes).withoutTiming(), List.copyOf(cells.values()));
    }

    private Cell addRun(Cell cell, Workload workload, Parameters parameters, String place)
            throws IOException, InterruptedException {
        try {
            Run run = measurer.measure(workload, cell.side(), parameters);
            progress.accept(place + String.format(Locale.ROOT, "%.2f %s", run.figure(), workload.unit()));
            var more = new ArrayList<>(cell.runs());
            more.add(run);
            return new Cell(cell.side(), Outcome.FINISHED, more);
        } catch (NoResultException e) {
            progress.accept(place + e.getMessage());
            return new Cell(cell.side(), e.outcome(), cell.runs());
        }
    }

    /** Go needs only to grow its heap and stacks. A JVM must compile, and has far more to compile in Jetty. */
    private static Map<String, Integer> timing(Workload workload, Side side) {
        if (workload.isService()) return Map.of("warmup", side == Side.GO ? 1000 : 9000, "measure", 2000);
        return Map.of("warmup", side == Side.GO ? 200 : 2500, "measure", 600);
    }
}
