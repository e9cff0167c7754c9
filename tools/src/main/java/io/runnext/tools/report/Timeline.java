package io.runnext.tools.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What each processor ran, in bounded memory. When there are too many runs for a page, neighbours that together fit
 * within the resolution become one entry, and the resolution doubles. Long runs always stay as they are.
 */
final class Timeline {
    private static final int MAX_ENTRIES = 400_000;

    private static final class Entry {
        final long start;
        long end;
        long busy;
        long runs = 1;
        long longest;
        Report.Who who;
        String ending;

        Entry(long start, long end, Report.Who who, String ending) {
            this.start = start;
            this.end = end;
            this.busy = end - start;
            this.longest = busy;
            this.who = who;
            this.ending = ending;
        }

        void absorb(Entry next) {
            end = next.end;
            busy += next.busy;
            runs += next.runs;
            if (next.longest <= longest) return;
            longest = next.longest;
            who = next.who;
            ending = next.ending;
        }
    }

    private final Map<Long, List<Entry>> lanes = new TreeMap<>();
    private final Map<String, Integer> textIndexes = new LinkedHashMap<>();
    private int entries;
    private long resolution;

    /** Shows a processor even if it runs nothing. */
    void addLane(long processor) {
        lanes.computeIfAbsent(processor, _ -> new ArrayList<>());
    }

    void add(long processor, long start, long end, Report.Who who, String ending) {
        append(lanes.computeIfAbsent(processor, _ -> new ArrayList<>()), new Entry(start, end, who, ending));
        // A lane keeps at least one entry, whatever the resolution.
        while (entries > MAX_ENTRIES + lanes.size()) {
            resolution = 2 * resolution + 1;
            entries = 0;
            lanes.replaceAll((_, finer) -> {
                List<Entry> coarser = new ArrayList<>();
                finer.forEach(entry -> append(coarser, entry));
                return coarser;
            });
        }
    }

    private void append(List<Entry> lane, Entry entry) {
        if (!lane.isEmpty() && entry.end - lane.getLast().start < resolution) {
            lane.getLast().absorb(entry);
        } else {
            lane.add(entry);
            entries++;
        }
    }

    List<Report.Lane> lanes() {
        return lanes.entrySet().stream()
                .map(lane -> pack(lane.getKey(), lane.getValue()))
                .toList();
    }

    /** The texts that the result of {@link #lanes} refers to. */
    List<String> texts() {
        return List.copyOf(textIndexes.keySet());
    }

    private Report.Lane pack(long processor, List<Entry> lane) {
        return new Report.Lane(
                processor,
                lane.stream().mapToLong(entry -> entry.busy).sum(),
                Columns.ofDoubles(lane.stream()
                        .flatMapToLong(entry ->
                                LongStream.of(entry.start, entry.end, entry.busy, entry.runs, entry.who.id()))),
                Columns.ofInts(lane.stream()
                        .flatMapToInt(entry -> IntStream.of(
                                indexOf(entry.who.origin()), indexOf(entry.who.name()), indexOf(entry.ending)))));
    }

    private int indexOf(String text) {
        return textIndexes.computeIfAbsent(text, _ -> textIndexes.size());
    }
}
