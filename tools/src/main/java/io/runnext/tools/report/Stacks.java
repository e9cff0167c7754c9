package io.runnext.tools.report;

import io.runnext.tools.trace.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stacks behind one row of a table. */
final class Stacks {
    private static final int SHOWN = 5;

    private final Map<List<Frame>, Long> weights = new HashMap<>();

    void add(List<Frame> stack, long weight) {
        // A single frame is the goroutine's origin, which the row shows anyway.
        if (stack.size() > 1) weights.merge(stack, weight, Long::sum);
    }

    List<Report.WeightedStack> heaviest() {
        return weights.entrySet().stream()
                .sorted(Map.Entry.<List<Frame>, Long>comparingByValue().reversed())
                .limit(SHOWN)
                .map(entry -> new Report.WeightedStack(
                        entry.getValue(),
                        entry.getKey().stream().map(Frame::toString).toList()))
                .toList();
    }
}
