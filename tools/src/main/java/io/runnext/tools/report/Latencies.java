package io.runnext.tools.report;

import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;

/** How long goroutines were runnable before they ran. */
final class Latencies {
    private final Histogram histogram = new Histogram(3);
    private final long[] buckets = new long[Long.SIZE];
    private final Series overTime = new Series();
    private final Largest<Report.Delay> worst = new Largest<>();
    private long longest;

    void add(Report.Who who, Report.Span span, String after) {
        long nanos = span.length();
        histogram.recordValue(nanos);
        buckets[Long.SIZE - Long.numberOfLeadingZeros(nanos)]++;
        longest = Math.max(longest, nanos);
        overTime.add(span.start() + nanos, nanos);
        worst.offer(nanos, () -> new Report.Delay(who, span, after));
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
