package io.runnext.tools;

import io.runnext.internal.trace.Sink;
import io.runnext.internal.trace.Stack;
import io.runnext.internal.trace.TraceFormat;
import io.runnext.internal.trace.TraceWriter;
import io.runnext.tools.report.Analysis;
import io.runnext.tools.report.Report;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;

/** Traces of made-up schedules, whose right report is known. */
final class Traces {
    static final long MILLISECOND = 1_000_000;
    static final String HOSTILE = "</script><script>document.title='taken'</script><img src=x>";

    interface Schedule {
        void play(TraceWriter writer) throws IOException;
    }

    private Traces() {}

    static byte[] of(int processors, Schedule schedule) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var writer = new TraceWriter(Sink.of(bytes), Instant.parse("2026-05-04T03:02:01Z"), 1, processors);
        schedule.play(writer);
        writer.end();
        return bytes.toByteArray();
    }

    static Report report(byte[] trace) throws IOException {
        return Analysis.of("test", new ByteArrayInputStream(trace));
    }

    static Stack stack(String... methods) {
        return new Stack(Arrays.stream(methods)
                .map(method -> new StackTraceElement("app.Shop", method, "Shop.java", 7))
                .toList());
    }

    /**
     * 100 ms in two generations on one processor. The waiter blocks from 1 ms to 10 ms, and is queued until the hog is
     * preempted at 30 ms. The hog runs again from 31 ms, loses its processor at 60 ms and ends at 90 ms.
     */
    static byte[] hogAndWaiter(String hogName) throws IOException {
        return of(1, writer -> {
            writer.create(1, stack("serve"), "waiter");
            writer.create(2, stack("main"), hogName);
            writer.on(0).start(1, 0);
            writer.at(MILLISECOND).block("chan receive", stack("takeOrder", "serve"));
            writer.start(2, 0);
            writer.at(10 * MILLISECOND).on(TraceFormat.CLERK_MACHINE).unblock(1);
            writer.sample(2, stack("crunch" + hogName, "main"));
            writer.at(30 * MILLISECOND).on(0).stop(TraceFormat.PREEMPTED);
            writer.start(1, 0);
            writer.at(31 * MILLISECOND).block("network", stack("readSocket", "serve"));
            writer.start(2, 0);
            writer.at(50 * MILLISECOND).nextGeneration();
            writer.at(60 * MILLISECOND).release(0);
            writer.at(90 * MILLISECOND).on(0).destroy();
            writer.at(100 * MILLISECOND);
        });
    }

    /** Runs of a microsecond on four processors, at three events each. */
    static byte[] busy(int runs) throws IOException {
        return of(4, writer -> {
            for (int id = 1; id <= 100; id++) writer.create(id, stack("stage" + id % 5), "");
            for (int run = 0; run < runs; run++) {
                writer.at(MILLISECOND + run * 250L).on(run % 4).block("select", Stack.NONE);
                writer.start(1 + run % 100, run % 4);
                if (run % 200_000 == 0) writer.nextGeneration();
            }
        });
    }

    /** Calls in no sensible order. */
    static Schedule nonsense(long seed, int calls) {
        return writer -> {
            var random = new Random(seed);
            for (int call = 0; call < calls; call++) {
                long machine = random.nextInt(5), goroutine = 1L + random.nextInt(12);
                writer.at(call * 1000L + random.nextInt(5000)).on(machine);
                switch (random.nextInt(16)) {
                    case 0 -> writer.create(goroutine, stack("origin" + goroutine), "\uD800名".repeat(call % 400));
                    case 1 -> writer.on(TraceFormat.CLERK_MACHINE).create(goroutine, Stack.NONE, "");
                    case 2 -> writer.unblock(goroutine);
                    case 3 -> writer.on(TraceFormat.CLERK_MACHINE).unblock(goroutine);
                    case 4 ->
                        writer.block(
                                "sync", stack("deep ".repeat(1 + call % 150).split(" ")));
                    case 5 -> writer.stop(TraceFormat.PREEMPTED);
                    case 6 -> writer.destroy();
                    case 7 -> writer.release(machine);
                    case 8 -> writer.sample(goroutine, stack("hot", "main"));
                    case 9 -> writer.foundWaiting(goroutine, "sleep", Stack.NONE);
                    case 10 -> rareCall(writer, random, call * 1000L);
                    case 11 -> writer.name(goroutine, "name" + call % 3);
                    default -> writer.start(goroutine, random.nextInt(4) - 1);
                }
            }
        };
    }

    private static void rareCall(TraceWriter writer, Random random, long now) throws IOException {
        switch (random.nextInt(10)) {
            case 0, 1, 2 -> writer.nextGeneration();
            case 3 -> writer.gapUntil(now + 9000);
            default -> writer.resize(1 + random.nextInt(3));
        }
    }
}
