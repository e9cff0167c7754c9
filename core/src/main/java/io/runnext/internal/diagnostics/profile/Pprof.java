package io.runnext.internal.diagnostics.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.runnext.internal.diagnostics.inspect.Dump;
import io.runnext.internal.diagnostics.inspect.Sighting;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/** Sums values by stack, and encodes them as pprof's {@code profile.proto}. Not thread-safe. */
public final class Pprof {
    /** The fields of Profile. Those of the inner messages count from 1 in the order in which they are written. */
    private static final int SAMPLE_TYPE = 1;

    private static final int SAMPLE = 2;
    private static final int MAPPING = 3;
    private static final int LOCATION = 4;
    private static final int FUNCTION = 5;
    private static final int STRING = 6;
    private static final int TIME_NANOS = 9;
    private static final int DURATION_NANOS = 10;
    private static final int PERIOD_TYPE = 11;
    private static final int PERIOD = 12;
    private static final int MAPPING_HAS_FUNCTIONS = 7;

    private static final List<StackTraceElement> NOT_STARTED =
            List.of(new StackTraceElement("runnext", "notStarted", null, 0));

    /** What a column of values measures. */
    record Measure(String type, String unit) {}

    private final List<Measure> measures;
    private final long period;
    private final long startMillis = System.currentTimeMillis();
    private final Map<List<StackTraceElement>, long[]> samples = new LinkedHashMap<>();

    /** The period is in the unit of the last measure, which pprof also shows first. */
    Pprof(long period, Measure... measures) {
        this.period = period;
        this.measures = List.of(measures);
    }

    public static byte[] goroutines(Dump dump) throws IOException {
        return count("goroutine", dump);
    }

    public static byte[] leaks(List<Sighting> leaked) throws IOException {
        return count("goroutineleak", new Dump(leaked, 0));
    }

    private static byte[] count(String type, Dump dump) throws IOException {
        var profile = new Pprof(1, new Measure(type, "count"));
        for (Sighting seen : dump.started()) profile.add(seen.stack().isEmpty() ? NOT_STARTED : seen.stack(), 1);
        if (dump.unstarted() > 0) profile.add(NOT_STARTED, dump.unstarted());
        return profile.encode(0);
    }

    /** One value for each measure. The innermost frame comes first. */
    void add(List<StackTraceElement> stack, long... values) {
        long[] sums = samples.computeIfAbsent(stack, _ -> new long[measures.size()]);
        for (int i = 0; i < sums.length; i++) sums[i] += values[i];
    }

    byte[] encode(long durationNanos) throws IOException {
        var encoder = new Encoder();
        Message profile = encoder.profile;
        for (Measure measure : measures) profile.message(SAMPLE_TYPE, encoder.measure(measure));
        // A mapping that claims to have names keeps pprof from looking for a binary or asking the server for them.
        profile.message(MAPPING, new Message().number(1, 1).number(MAPPING_HAS_FUNCTIONS, 1));
        samples.forEach(encoder::sample);
        profile.number(TIME_NANOS, startMillis * 1_000_000)
                .number(DURATION_NANOS, durationNanos)
                .message(PERIOD_TYPE, encoder.measure(measures.getLast()))
                .number(PERIOD, period);
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(profile.toBytes());
        }
        return packed.toByteArray();
    }

    /** Numbers strings, functions and locations, and writes each as it first appears. */
    private static final class Encoder {
        final Message profile = new Message();
        private final Map<String, Integer> strings = new HashMap<>();
        private final Map<String, Integer> functions = new HashMap<>();
        private final Map<StackTraceElement, Integer> locations = new HashMap<>();

        Encoder() {
            string("");
        }

        Message measure(Measure measure) {
            return new Message().number(1, string(measure.type)).number(2, string(measure.unit));
        }

        void sample(List<StackTraceElement> stack, long[] values) {
            var sample = new Message();
            for (StackTraceElement frame : stack) sample.number(1, location(frame));
            for (long value : values) sample.number(2, value);
            profile.message(SAMPLE, sample);
        }

        private int location(StackTraceElement frame) {
            return locations.computeIfAbsent(frame, _ -> {
                int id = locations.size() + 1;
                var line = new Message().number(1, function(frame)).number(2, Math.max(frame.getLineNumber(), 0));
                profile.message(
                        LOCATION,
                        new Message().number(1, id).number(2, 1).number(3, 0).message(4, line));
                return id;
            });
        }

        /** The system name stays empty, or pprof would take {@code <init>} for a C++ template and cut it. */
        private int function(StackTraceElement frame) {
            return functions.computeIfAbsent(frame.getClassName() + "." + frame.getMethodName(), name -> {
                int id = functions.size() + 1;
                int file = string(Objects.requireNonNullElse(frame.getFileName(), ""));
                profile.message(
                        FUNCTION,
                        new Message()
                                .number(1, id)
                                .number(2, string(name))
                                .number(3, 0)
                                .number(4, file));
                return id;
            });
        }

        private int string(String text) {
            return strings.computeIfAbsent(text, _ -> {
                profile.bytes(STRING, text.getBytes(UTF_8));
                return strings.size();
            });
        }
    }
}
