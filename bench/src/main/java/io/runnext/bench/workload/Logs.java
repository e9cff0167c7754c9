package io.runnext.bench.workload;

import io.runnext.bench.plan.Parameters;
import io.runnext.bench.toolkit.Pipe;
import io.runnext.bench.toolkit.Toolkit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A log pipeline: a reader, parsers, a filter that keeps slow and failed requests, and their totals by path. */
final class Logs<C, G> extends Family<C, G> {
    private static final int PATHS = 200;
    private static final int SLOW_MILLIS = 750;

    /** Made by the first iteration, outside its time. */
    private List<String> lines = List.of();

    private record Entry(String path, int status, int millis) {
        /** Reads {@code TIME METHOD PATH STATUS MILLIS}. */
        static Entry parse(String line) {
            int path = line.indexOf(' ', line.indexOf(' ') + 1) + 1;
            int status = line.indexOf(' ', path) + 1;
            int millis = line.indexOf(' ', status) + 1;
            return new Entry(
                    line.substring(path, status - 1),
                    Integer.parseInt(line, status, millis - 1, 10),
                    Integer.parseInt(line, millis, line.length(), 10));
        }
    }

    private static final class Total {
        long requests;
        long millis;
    }

    Logs(Toolkit<C, G> kit, Parameters parameters) {
        super(kit, parameters);
    }

    long logs(Meter meter) throws InterruptedException {
        if (lines.isEmpty()) {
            lines = IntStream.range(0, parameters.get("lines"))
                    .mapToObj(Logs::line)
                    .toList();
        }
        int batch = parameters.get("batch");
        int parsers = parameters.get("parsers");
        int buffer = parameters.get("buffer");
        meter.start();
        Pipe<List<String>> raw = kit.pipe(buffer);
        Pipe<List<Entry>> parsed = kit.pipe(buffer);
        Pipe<List<Entry>> kept = kit.pipe(buffer);
        background(_ -> {
            for (int from = 0; from < lines.size(); from += batch) {
                raw.send(lines.subList(from, Math.min(from + batch, lines.size())));
            }
            raw.close(parsers);
            return 0;
        });
        background(_ -> {
            each(parsers, _ -> parse(raw, parsed));
            parsed.close(1);
            return 0;
        });
        background(_ -> filter(parsed, kept));
        Map<String, Total> totals = aggregate(kept);
        meter.stop(lines.size());

        long checksum = 0;
        for (var total : totals.entrySet()) {
            checksum += total.getKey().length() * total.getValue().requests * total.getValue().millis;
        }
        return checksum;
    }

    private static String line(int index) {
        long random = Work.once(index + 1L) >>> 1;
        int status = (random >>> 10) % 20 == 0 ? 500 : 200;
        return (1_700_000_000 + index) + " GET /items/" + random % PATHS + " " + status + " " + (random >>> 20) % 1000;
    }

    private static long parse(Pipe<List<String>> in, Pipe<List<Entry>> out) throws InterruptedException {
        for (List<String> batch; (batch = in.receive()) != null; ) {
            var entries = new ArrayList<Entry>(batch.size());
            for (String line : batch) entries.add(Entry.parse(line));
            out.send(entries);
        }
        return 0;
    }

    private static long filter(Pipe<List<Entry>> in, Pipe<List<Entry>> out) throws InterruptedException {
        for (List<Entry> batch; (batch = in.receive()) != null; ) {
            batch.removeIf(entry -> entry.status < 500 && entry.millis < SLOW_MILLIS);
            if (!batch.isEmpty()) out.send(batch);
        }
        out.close(1);
        return 0;
    }

    private static Map<String, Total> aggregate(Pipe<List<Entry>> in) throws InterruptedException {
        var totals = new HashMap<String, Total>();
        for (List<Entry> batch; (batch = in.receive()) != null; ) {
            for (Entry entry : batch) {
                Total total = totals.computeIfAbsent(entry.path, _ -> new Total());
                total.requests++;
                total.millis += entry.millis;
            }
        }
        return totals;
    }
}
