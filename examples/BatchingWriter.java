import static io.runnext.Go.async;
import static io.runnext.Go.clock;
import static io.runnext.Go.deadline;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;

import io.runnext.Channel;
import io.runnext.ChannelClosedException;
import io.runnext.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Appends records to a file in batches, when enough have gathered or the oldest has waited long enough. Every record
 * that it accepted is on disk when the program ends, by itself or by Ctrl-C.
 *
 * <pre>./runnext run examples/BatchingWriter.java FILE [SECONDS]</pre>
 */
public final class BatchingWriter implements AutoCloseable {
    private static final int BATCH_SIZE = 500;
    private static final Duration LONGEST_WAIT = Duration.ofMillis(100);

    private final Channel<String> records = Channel.buffered(4 * BATCH_SIZE);
    private final CompletableFuture<Long> written;

    BatchingWriter(Path file) {
        written = async(() -> writeBatches(file));
    }

    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            System.err.println("Usage: BatchingWriter FILE [SECONDS]");
            System.exit(2);
        }
        var writer = new BatchingWriter(Path.of(args[0]));
        var accepted = new AtomicLong();
        var producersDone = new CompletableFuture<Boolean>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            writer.close(); // goroutines keep running during shutdown hooks
            producersDone.join();
            System.out.println("accepted " + accepted + " records, wrote " + writer.written.join());
        }));

        try (writer;
                Scope scope = Scope.withTimeout(Duration.ofSeconds(args.length > 1 ? Long.parseLong(args[1]) : 1))) {
            for (String producer : List.of("a", "b", "c", "d")) scope.go(() -> produce(producer, writer, accepted));
            scope.join();
        } catch (TimeoutException | ChannelClosedException stopped) {
            System.out.println("producers stopped: " + stopped.getMessage());
        } finally {
            producersDone.complete(true);
        }
    }

    private static void produce(String name, BatchingWriter writer, AtomicLong accepted) throws InterruptedException {
        for (long number = 0; ; number++) {
            writer.write(name + " " + number);
            accepted.incrementAndGet();
            sleep(Duration.ofNanos(100_000));
        }
    }

    /** Waits while the disk is behind. If it returns, the record is accepted; if it throws, it is not. */
    void write(String record) throws InterruptedException {
        records.send(record);
    }

    /** Refuses further records, and waits until the accepted ones are written. */
    @Override
    public void close() {
        records.tryClose();
        written.join();
    }

    private long writeBatches(Path file) throws IOException, InterruptedException {
        long count = 0;
        try {
            for (String first : records) {
                List<String> batch = gather(first);
                Files.write(file, batch, CREATE, APPEND, DSYNC);
                count += batch.size();
            }
            return count;
        } finally {
            records.tryClose(); // after a failure, producers must not wait for ever
        }
    }

    private List<String> gather(String first) throws InterruptedException {
        List<String> batch = new ArrayList<>(List.of(first));
        Instant due = clock().instant().plus(LONGEST_WAIT);
        for (boolean more = true; more && batch.size() < BATCH_SIZE; ) {
            more = select(records.onReceive(batch::add, () -> false), deadline(due, () -> false));
        }
        return batch;
    }
}
