package io.runnext.stress.faults;

import io.runnext.Go;
import io.runnext.stress.chaos.Chaos;
import io.runnext.stress.chaos.Checks;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A misfortune that the scheduler must live through. Each needs a JVM of its own. */
@SuppressWarnings("ImmutableEnumChecker") // the fields are a static method and an immutable list
public enum Fault {
    STACK_OVERFLOW(StackOverflows::run, "-Xss256k", "-XX:MaxJavaStackTraceDepth=24"),
    STACK_OVERFLOW_INTERPRETED(StackOverflows::run, "-Xss256k", "-XX:MaxJavaStackTraceDepth=24", "-Xint"),
    OUT_OF_MEMORY(FullHeap::run, "-Xmx32m", "-XX:+UseSerialGC"),
    NO_THREADS(Limits::refuseThreads, "-Xss1g", "-Xlog:disable"),
    NO_DESCRIPTORS(Limits::refuseDescriptors),
    THROWING_CALLBACKS(Callbacks::run),
    CLOSE_UNDER_LOAD(Closing::run);

    /** Injects a fault, over and over for about the given time where that makes sense. */
    interface Injection {
        void run(Duration length) throws Exception;
    }

    private final Injection injection;
    private final List<String> options;

    Fault(Injection injection, String... options) {
        this.injection = injection;
        this.options = List.of(options);
    }

    /** A JVM that suffers this fault, and exits with status 0 if the scheduler is sound afterwards. */
    public Command command(Mode mode, int seconds) {
        return Command.java(mode)
                .add(options.toArray())
                .add("--enable-native-access=ALL-UNNAMED", "-Drunnext.maxprocs=2")
                .main(Fault.class, this, seconds);
    }

    /** Takes a fault's name and a number of seconds. */
    public static void main(String[] arguments) {
        try {
            Go.run(() -> {});
            int residents = Go.goroutineCount();
            valueOf(arguments[0]).injection.run(Duration.ofSeconds(Integer.parseInt(arguments[1])));
            Checks.eventually("goroutines are left over", () -> Go.goroutineCount() <= residents);
            Chaos.checkDefaultScheduler();
            System.out.println("survived");
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
            Checks.printDump();
            Runtime.getRuntime().halt(1);
        }
    }

    /** Runs the body at least once, and until the time is up. */
    static void repeat(Duration length, Go.Body body) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        do {
            body.run();
        } while (System.nanoTime() < end);
    }

    /** Runs the body as a goroutine, and fails if it throws or hangs. */
    static void runWithin(String what, Go.Body body) throws Exception {
        CompletableFuture<Boolean> result = Go.async(() -> {
            body.run();
            return true;
        });
        Checks.eventually(what + " hangs", result::isDone);
        try {
            result.get();
        } catch (ExecutionException e) {
            throw new AssertionError(what + " failed", e.getCause());
        }
    }
}
