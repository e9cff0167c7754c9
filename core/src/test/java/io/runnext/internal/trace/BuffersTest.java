package io.runnext.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The memory that a trace holds. The tools module tests what traces say, since the reader is there. */
class BuffersTest {
    private final ChunkPool pool = new ChunkPool();
    private final EventLog log = new EventLog(pool);
    private final Cursor cursor = new Cursor(null, log.chunk(), pool);

    private void append(long number) {
        log.appendTime(number);
        log.append(Entry.of(Entry.NAMED, 0, number), number % 7 == 0 ? number : null);
    }

    private void expect(long number) {
        long value = Entry.value(cursor.next());
        Object note = cursor.takeNote();
        if (cursor.time != number || value != number || (note != null) != (number % 7 == 0)) {
            throw new AssertionError("entry " + number + " reads as " + value + " at " + cursor.time + ", " + note);
        }
    }

    @Test
    void aReaderBesideTheProducerGetsEachEntryOnceAndInOrder() throws InterruptedException {
        int entries = 1_000_000;
        Thread producer = Thread.ofPlatform().start(() -> {
            for (long number = 1; number <= entries; number++) append(number);
        });
        for (long number = 1; number <= entries; number++) {
            while (!cursor.seek()) Thread.onSpinWait();
            expect(number);
        }
        producer.join();

        assertThat(cursor.seek()).isFalse();
    }

    @Test
    void aLogThatIsReadNeverOverflows() {
        for (long number = 1; number <= 5_000_000; number++) {
            append(number);
            if (cursor.seek()) expect(number);
        }

        assertThat(pool.hasOverflowed()).isFalse();
    }

    @Test
    void aLogThatNobodyReadsStopsGrowingAndSaysUntilWhenItIsWhole() {
        for (long number = 1; number <= 5_000_000; number++) append(number);

        long read = 0;
        while (cursor.seek()) expect(++read);
        assertThat(pool.completeUntil()).isEqualTo(read + 1);
        assertThat(2 * read * Chunk.BYTES / Chunk.CAPACITY).isBetween(31L << 20, 33L << 20);
    }

    @Test
    void aFlightBufferDropsItsOldestGenerationsAtTheByteLimit() throws IOException {
        var buffer = new FlightBuffer(Duration.ofDays(1), 5, () -> 0);
        for (byte generation = 1; generation <= 9; generation++) {
            buffer.write(new byte[] {generation, generation, 0}, 2);
            buffer.endGeneration();
        }
        var out = new ByteArrayOutputStream();
        buffer.snapshot().writeTo(out);

        assertThat(out.toByteArray()).hasSize(TraceFormat.HEADER.length() + 4).endsWith(8, 8, 9, 9);
    }
}
