package io.runnext.tools.report;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** How long goroutines were runnable before they ran. */
final class Latencies {
    /** Shorter times share one bucket: events that close together often share a clock reading. */
    private static final long FINEST_NANOS = 255;

    private final Histogram histogram = new Histogram(3);
    private final long[] buckets = new long[Long.SIZE];
    private final Series overTime = new Series();
    private final Largest<Report.Delay> worst = new Largest<>();
    private long longest;

    /** Asks who it was at the end, since a name comes after the first start. */
    void add(Supplier<Report.Who> who, Report.Span span, String after) {
        long nanos = span.length();
        histogram.recordValue(nanos);
        buckets[Long.SIZE - Long.numberOfLeadingZeros(Math.max(nanos, FINEST_NANOS))]++;
        longest = Math.max(longest, nanos);
        overTime.add(span.start() + nanos, nanos);
        worst.offer(nanos, () -> new Report.Delay(who.get(), span, after));
    }

    Report.Latency summary() {
        return new Report.Latency(
                histogram.getTotalCount(),
                percentile(50),
                percentile(99),
                percentile(99.9),
                longest,
                Arrays.stream(buckets).boxed().toList());
    }

    private long percentile(double percent) {
        return Math.min(longest, histogram.getValueAtPercentile(percent)); // the histogram rounds up
    }

    Report.Curve curve() {
        return overTime.curve();
    }

    List<Report.Delay> worst() {
        return worst.rows();
    }
}
