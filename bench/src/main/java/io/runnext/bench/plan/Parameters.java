package io.runnext.bench.plan;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/**
 * The named numbers of one process. Beside the workload's own there are {@code procs}; {@code warmup} and
 * {@code measure}, in milliseconds; and {@code iterations}, the least number to measure.
 */
public record Parameters(Map<String, Integer> values) {
    private static final Set<String> MAY_BE_ZERO = Set.of("warmup", "measure", "buffer", "spread", "hogs", "percent");
    private static final List<Integer> SELECT_WIDTHS = List.of(2, 3, 4, 6);

    /** Refuses values with which a workload would hang or mean nothing. */
    public Parameters {
        values.forEach(Parameters::check);
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /** A workload's defaults: one iteration with no warm-up, on all CPUs. */
    public static Parameters of(Workload workload, Size size) {
        var values = parse(List.of(workload.defaults().split(" ")));
        var first = values.firstEntry();
        values.put(first.getKey(), first.getValue() * size.factor);
        values.putAll(parse(List.of("warmup=0", "measure=0", "iterations=1")));
        values.put("procs", Runtime.getRuntime().availableProcessors());
        return new Parameters(values);
    }

    /** Reads {@code name=value} words, keeping their order. */
    public static SequencedMap<String, Integer> parse(List<String> words) {
        var values = new LinkedHashMap<String, Integer>();
        for (String word : words) {
            String[] parts = word.split("=", 2);
            if (parts.length != 2) throw new IllegalArgumentException("expected name=value, not " + word);
            values.put(parts[0], Integer.parseInt(parts[1]));
        }
        return values;
    }

    private static void check(String name, int value) {
        int least = name.equals("fanout") ? 2 : MAY_BE_ZERO.contains(name) ? 0 : 1;
        if (value < least) throw new IllegalArgumentException(name + " must be at least " + least + ", not " + value);
        if (name.equals("percent") && value > 99) throw new IllegalArgumentException("percent must be under 100");
        if (name.equals("channels") && !SELECT_WIDTHS.contains(value)) {
            throw new IllegalArgumentException("channels must be one of " + SELECT_WIDTHS + ", not " + value);
        }
    }

    /** A copy with those of the changes that name one of these parameters. */
    public Parameters with(Map<String, Integer> changes) {
        var changed = new LinkedHashMap<>(values);
        changes.forEach(changed::replace);
        return new Parameters(changed);
    }

    /** One parameter. */
    public int get(String name) {
        Integer value = values.get(name);
        if (value == null) throw new IllegalArgumentException("no parameter " + name + " among " + values.keySet());
        return value;
    }

    /** One parameter that counts milliseconds. */
    public Duration millis(String name) {
        return Duration.ofMillis(get(name));
    }

    /** Those that say what work is done, and so are the same on every side. */
    public Map<String, Integer> withoutTiming() {
        var work = new LinkedHashMap<>(values);
        work.keySet().removeAll(Set.of("warmup", "measure", "iterations"));
        return work;
    }

    /** The {@code name=value} words for a command line. */
    public List<String> words() {
        return values.entrySet().stream().map(Object::toString).toList();
    }
}
