package io.runnext.stress.chaos;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** What the stress programs assert with. */
public final class Checks {
    private static final Duration SETTLING = Duration.ofSeconds(20);

    private Checks() {}

    /** Fails with the formatted complaint unless the condition holds. */
    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of its own
    public static void check(boolean condition, String complaint, Object... arguments) {
        if (!condition) throw new AssertionError(complaint.formatted(arguments));
    }

    /** Waits until there is no complaint, and fails with the last one if that never happens. */
    public static void eventually(Supplier<Optional<String>> complaint) throws InterruptedException {
        // Pauses are counted instead of the time, which also passes while the process is stopped.
        for (long pauses = 0; ; pauses++) {
            Optional<String> found = complaint.get();
            if (found.isEmpty()) return;
            check(pauses < SETTLING.toMillis(), "%s", found.get());
            Thread.sleep(1);
        }
    }
}
