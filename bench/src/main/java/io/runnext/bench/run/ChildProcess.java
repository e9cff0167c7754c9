package io.runnext.bench.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The process of one side. It ends at its time limit, and when this JVM does. */
final class ChildProcess implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;
    private final Duration limit;
    private final Thread exitHook = new Thread(this::kill);
    private final CompletableFuture<?> watchdog;

    /** Set by the watchdog before it kills, so whoever sees the process end sees this too. */
    private volatile boolean timedOut;

    ChildProcess(ProcessBuilder builder, Duration limit) throws IOException {
        this.limit = limit;
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        output = process.inputReader(UTF_8);
        Runtime.getRuntime().addShutdownHook(exitHook);
        watchdog = CompletableFuture.runAsync(
                () -> {
                    timedOut = true;
                    kill();
                },
                CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS));
    }

    /** The next line of JSON, or null at the end. Other lines, such as a profiler's, go to standard error. */
    @Nullable
    String nextJson() throws IOException {
        for (String line; (line = output.readLine()) != null; ) {
            if (line.startsWith("{\"")) return line;
            System.err.println(line);
        }
        return null;
    }

    /** The CPU time so far, to the nearest clock tick. */
    long cpuNanos() throws IOException {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IOException("the process is gone"))
                .toNanos();
    }

    /** Ends standard input, which tells a service to stop, and waits for a clean exit. */
    void finish() throws IOException, InterruptedException, NoResultException {
        process.getOutputStream().close();
        output.lines().forEach(System.err::println);
        int status = process.waitFor();
        if (status != 0) throw failure("exit status " + status);
    }

    /** The exception for something that went wrong, unless the time limit was its cause. */
    NoResultException failure(String reason) {
        return timedOut
                ? new NoResultException(Outcome.TIMED_OUT, "not finished after " + limit.toSeconds() + " s")
                : new NoResultException(Outcome.FAILED, reason);
    }

    private void kill() {
        process.toHandle().destroyForcibly(); // through the handle, which leaves the output readable
    }

    @Override
    public void close() {
        watchdog.cancel(false);
        process.destroyForcibly();
        Runtime.getRuntime().removeShutdownHook(exitHook);
    }
}
