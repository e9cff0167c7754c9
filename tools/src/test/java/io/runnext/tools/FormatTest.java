package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.trace.FlightBuffer;
import io.runnext.internal.trace.TraceWriter;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The writer against Go's own reader. */
class FormatTest {
    @TempDir
    Path folder;

    @Test
    void anySequenceOfCallsGivesATraceThatBothReadersAccept() throws Exception {
        byte[] trace = Traces.of(3, Traces.nonsense(1, 20_000));

        assertThat(Programs.parsedByGo(Files.write(folder.resolve("trace"), trace)))
                .contains("Running->Syscall", "StackSample", "runnext.gap");
        assertThat(Traces.report(trace).warnings()).singleElement().asString().contains("missing");
    }

    @Test
    void eventsBeyondOneBatchAreAllRead() throws Exception {
        String parsed = Programs.parsedByGo(Files.write(folder.resolve("trace"), Traces.busy(40_000)));

        assertThat(parsed.lines().filter(line -> line.contains("Running->Waiting")))
                .hasSize(40_000 - 4);
    }

    @Test
    void theLastGenerationsOpenWithoutTheEarlierOnes() throws Exception {
        var seconds = new AtomicLong();
        var flight = new FlightBuffer(Duration.ofSeconds(3), 1 << 20, () -> seconds.incrementAndGet() * 1_000_000_000);
        var writer = new TraceWriter(flight, Instant.EPOCH, 1, 3);
        Traces.nonsense(2, 2000).play(writer);
        writer.end();
        Path trace = folder.resolve("trace");
        try (OutputStream out = Files.newOutputStream(trace)) {
            flight.snapshot().writeTo(out);
        }

        assertThat(seconds).hasValueGreaterThan(10);
        assertThat(Programs.parsedByGo(trace)).contains("Undetermined->Waiting");
        assertThat(Traces.report(Files.readAllBytes(trace)).summary().generations())
                .isEqualTo(3);
    }
}
