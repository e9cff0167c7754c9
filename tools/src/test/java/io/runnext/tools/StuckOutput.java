package io.runnext.tools;

import io.runnext.Go;
import io.runnext.Trace;
import io.runnext.testkit.Await;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/** Makes more events than the heap could hold while the trace's output takes nothing, and then lets it flow. */
public final class StuckOutput {
    static final String AFTERWARDS = "afterwards";

    private StuckOutput() {}

    public static void main(String[] arguments) throws Exception {
        var tap = new Semaphore(0);
        try (var out = new FileOutputStream(arguments[0]) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        tap.acquireUninterruptibly();
                        tap.release();
                        super.write(bytes, offset, length);
                    }
                };
                Trace _ = Trace.start(out)) {
            Go.run(() -> {
                for (int i = 0; i < 3_000_000; i++) Go.gosched(); // 96 MB of entries
            });
            tap.release();
            // The gap ends when the backlog is written, and only then does the trace's thread pause between rounds.
            Thread writer = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("runnext-trace"))
                    .findAny()
                    .orElseThrow();
            Await.until("the writer caught up", () -> writer.getState() == Thread.State.TIMED_WAITING);
            Go.run(() -> {
                Thread.currentThread().setName(AFTERWARDS);
                for (long end = System.nanoTime() + 20_000_000; System.nanoTime() < end; ) Thread.onSpinWait();
            });
            Await.until("it has ended", () -> Go.goroutineCount() == 0); // run returns just before that
        }
    }
}
