package io.runnext.bench.run;

import java.util.List;

/** The median of some runs, and their extremes. */
public record Spread(double median, double least, double most) {
    /** Takes at least one value. */
    public static Spread of(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        return new Spread(median, sorted.getFirst(), sorted.getLast());
    }

    /** Half the range, as a percentage of the median. */
    public double percent() {
        return most == least ? 0 : 50 * (most - least) / median;
    }
}
