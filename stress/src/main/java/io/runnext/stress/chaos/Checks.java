package io.runnext.stress.chaos;

import io.runnext.Diagnostics;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** What the stress programs assert with. */
public final class Checks {
    private static final Duration SETTLING = Duration.ofSeconds(15);

    private Checks() {}

    /** Fails with the formatted complaint unless the condition holds. */
    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency of its own
    public static void check(boolean condition, String complaint, Object... arguments) {
        if (!condition) throw new AssertionError(complaint.formatted(arguments));
    }

    /** Waits for the condition, and fails with the complaint if it never holds. */
    public static void eventually(String complaint, BooleanSupplier condition) throws InterruptedException {
        // Pauses are counted instead of the time, which also passes while the process is stopped.
        for (long pauses = 0; !condition.getAsBoolean(); pauses++) {
            check(pauses < SETTLING.toMillis(), "%s", complaint);
            Thread.sleep(1);
        }
    }

    static void printStack(Thread thread, StackTraceElement[] stack) {
        System.out.println(thread);
        Arrays.stream(stack).limit(12).forEach(frame -> System.out.println("    " + frame));
    }

    /** Prints the goroutines and the scheduler's threads. It gives up if a broken scheduler keeps a lock. */
    public static void printDump() {
        Thread dumper = Thread.ofPlatform().daemon().start(() -> {
            System.out.println(Diagnostics.dump());
            Thread.getAllStackTraces().forEach((thread, stack) -> {
                if (thread.getName().startsWith("runnext-")) printStack(thread, stack);
            });
        });
        try {
            dumper.join(Duration.ofSeconds(10));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
