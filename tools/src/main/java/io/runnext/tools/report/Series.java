package io.runnext.tools.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** A value over time, in bounded memory: when there are too many points the step doubles, and peaks survive. */
final class Series {
    private static final int MAX_POINTS = 60_000;

    private static final class Point {
        long time;
        long peak;
        long last;
    }

    private List<Point> points = new ArrayList<>();
    private long step = 1;

    /** Times must not decrease. */
    void add(long time, long value) {
        add(time, value, value);
        while (points.size() > MAX_POINTS) {
            List<Point> finer = points;
            points = new ArrayList<>();
            step *= 2;
            for (Point point : finer) {
                add(point.time, point.peak, point.last);
            }
        }
    }

    private void add(long time, long peak, long last) {
        long start = time & -step;
        if (points.isEmpty() || points.getLast().time != start) points.add(new Point());
        Point point = points.getLast();
        point.time = start;
        point.peak = Math.max(point.peak, peak);
        point.last = last;
    }

    Report.Curve curve() {
        return new Report.Curve(
                step,
                Columns.ofDoubles(
                        points.stream().flatMapToLong(point -> LongStream.of(point.time, point.peak, point.last))));
    }
}
