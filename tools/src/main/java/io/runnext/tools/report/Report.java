package io.runnext.tools.report;

import java.util.List;

/**
 * Everything that the page shows; its script reads this as JSON. Times are nanoseconds, counted from the trace's start.
 * A column is an array of little-endian numbers in Base64, since parsing millions of decimals would be slow.
 *
 * @param texts what the lanes' columns refer to by index
 * @param runnable how many goroutines were queued for a processor
 * @param offProcessor how many were on a thread that had lost its processor
 * @param delays the scheduling latency of each start
 */
public record Report(
        String title,
        List<String> warnings,
        Summary summary,
        List<String> texts,
        List<Lane> lanes,
        List<Span> gaps,
        Curve runnable,
        Curve offProcessor,
        Curve delays,
        Latency latency,
        List<Hog> hogs,
        List<Wait> waits,
        List<Delay> delayed) {

    /** The trace in a few numbers. */
    public record Summary(
            long epochSecond,
            long duration,
            long events,
            int generations,
            long processors,
            long goroutines,
            long preemptions,
            long handOffs) {}

    /**
     * What one processor ran. An entry is one run or, where the trace is too dense for the page, several short ones.
     *
     * @param times doubles: start, end, busy time, number of runs, and the longest run's goroutine
     * @param labels ints: that goroutine's origin and name, and how its run ended
     */
    public record Lane(long processor, long busy, String times, String labels) {}

    /** A stretch of time. */
    public record Span(long start, long length) {}

    /**
     * A value over time, in steps.
     *
     * @param points doubles: the start of a step, its peak, and its last value
     */
    public record Curve(long step, String points) {}

    /** The time from runnable to running. Bucket {@code n} counts those of {@code n} binary digits, and the eighth all shorter ones too. */
    public record Latency(long count, long median, long p99, long p999, long longest, List<Long> buckets) {}

    /** A goroutine; its name may be empty. */
    public record Who(long id, String name, String origin) {}

    /** A stack, and the samples or the nanoseconds of waiting that were seen with it. */
    public record WeightedStack(long weight, List<String> frames) {}

    /** A goroutine that kept a thread for long. Its longest run includes the part without a processor. */
    public record Hog(
            Who who, Span longest, long running, long offProcessor, long preemptions, List<WeightedStack> stacks) {}

    /** The waits, for one reason, of goroutines from one origin. Those unfinished at the end count until then. */
    public record Wait(
            String reason,
            Who longestWaiter,
            Span longest,
            long count,
            long unfinished,
            long total,
            List<WeightedStack> stacks) {}

    /** A long wait for a processor. */
    public record Delay(Who who, Span span, String after) {}
}
