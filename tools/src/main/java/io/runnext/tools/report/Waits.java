package io.runnext.tools.report;

import io.runnext.tools.trace.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up waits by their reason and by the goroutine's origin. */
final class Waits {
    private record Key(String reason, String origin) {}

    private static final class Total {
        final Stacks stacks = new Stacks();
        Report.Who longestWaiter;
        Report.Span longest;
        long count;
        long unfinished;
        long nanos;

        Total(Report.Who first, Report.Span span) {
            longestWaiter = first;
            longest = span;
        }
    }

    private final Map<Key, Total> totals = new HashMap<>();

    void add(Report.Who who, String reason, List<Frame> stack, Report.Span span, boolean finished) {
        Total total = totals.computeIfAbsent(new Key(reason, who.origin()), _ -> new Total(who, span));
        total.count++;
        if (!finished) total.unfinished++;
        total.nanos += span.length();
        total.stacks.add(stack, span.length());
        if (span.length() > total.longest.length()) {
            total.longest = span;
            total.longestWaiter = who;
        }
    }

    List<Report.Wait> rows() {
        Largest<Report.Wait> rows = new Largest<>();
        totals.forEach((key, total) -> rows.offer(
                total.nanos,
                () -> new Report.Wait(
                        key.reason(),
                        total.longestWaiter,
                        total.longest,
                        total.count,
                        total.unfinished,
                        total.nanos,
                        total.stacks.heaviest())));
        return rows.rows();
    }
}
