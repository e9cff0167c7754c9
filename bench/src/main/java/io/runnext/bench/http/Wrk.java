package io.runnext.bench.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.runnext.bench.plan.Parameters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The closed-loop load of {@code wrk}, which runs for whole seconds. */
public final class Wrk implements Client {
    private static final Pattern SUMMARY =
            Pattern.compile("summary requests=(\\d+) micros=(\\d+) p99=(\\d+) errors=(\\d+)");

    private final Path program;
    private final Path script;

    /** Takes the program, and the script that prints its summary. */
    public Wrk(Path program, Path script) {
        this.program = program;
        this.script = script;
    }

    @Override
    public void warmUp(int port, Parameters parameters, Duration duration) throws IOException, InterruptedException {
        if (duration.isPositive()) run(port, parameters, duration);
    }

    @Override
    public Load measure(int port, Parameters parameters) throws IOException, InterruptedException {
        return run(port, parameters, parameters.millis("measure"));
    }

    private Load run(int port, Parameters parameters, Duration duration) throws IOException, InterruptedException {
        Process wrk = new ProcessBuilder(
                        program.toString(),
                        "--threads=1",
                        "--connections=" + parameters.get("connections"),
                        "--duration=" + Math.max(1, Math.ceilDiv(duration.toMillis(), 1000)) + "s",
                        "--timeout=30s",
                        "--script=" + script,
                        Items.address(port, 1, 0))
                .redirectErrorStream(true)
                .start();
        String output = new String(wrk.getInputStream().readAllBytes(), UTF_8);
        Matcher summary = SUMMARY.matcher(output);
        if (wrk.waitFor() != 0 || !summary.find() || !summary.group(4).equals("0")) {
            throw new IOException("wrk saw errors:\n" + output);
        }
        return new Load(
                Long.parseLong(summary.group(1)),
                Long.parseLong(summary.group(2)) * 1000,
                Long.parseLong(summary.group(3)) / 1e3,
                Items.fetch(port, 1, 0)); // wrk reads no bodies
    }
}
