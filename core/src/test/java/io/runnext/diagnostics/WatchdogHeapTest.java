package io.runnext.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.internal.diagnostics.inspect.Population;
import io.runnext.internal.diagnostics.inspect.Watchdog;
import io.runnext.testkit.Await;
import io.runnext.testkit.Ballast;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The watchdog's first looks meet a heap that is all but full. Each program takes the looks itself. */
class WatchdogHeapTest {
    @Test
    void itReportsTheDeadlockOnceThereIsRoomAndDumpsStillWork() throws Exception {
        Child.Result result = run("waitForRoom");

        assertThat(result.successfulOut()).contains("deadlock: a cycle of 1 lock");
        assertThat(result.err()).containsOnlyOnce("deadlock: a cycle of 1 lock").doesNotContain("failed");
    }

    @Test
    void ifAClassBreaksAllTheSameItWarnsOnceAndThrowsNothing() throws Exception {
        Child.Result result = run("loseTheRoom");

        assertThat(result.successfulOut()).isEmpty();
        assertThat(result.err()).containsOnlyOnce("the deadlock watchdog failed: java.lang.NoClassDefFoundError");
    }

    private static Child.Result run(String program) throws Exception {
        String[] options = {"-Xmx24m", "-XX:+UseSerialGC", "-Drunnext.deadlocks=false"};
        return Programs.of(Mode.LIBRARY, WatchdogHeapTest.class, program, options)
                .run();
    }

    static void waitForRoom() throws Exception {
        var watchdog = new Watchdog();
        deadlock();
        Ballast.runInTheLastBytes(watchdog::look);
        for (int i = 0; i < 3; i++) watchdog.look();
        System.out.print(Diagnostics.dump());
    }

    /** As if the heap had filled just after the watchdog found room. */
    static void loseTheRoom() throws Exception {
        var watchdog = new Watchdog();
        deadlock();
        Ballast.runInTheLastBytes(() -> {
            try {
                Population.examine(watchdog);
            } catch (OutOfMemoryError | LinkageError _) {
                // The looks below must cope with what this broke.
            }
        });
        for (int i = 0; i < 3; i++) watchdog.look();
    }

    /** Uses none of the diagnostics, so that their classes are still to be set up. */
    @SuppressWarnings("LockNotBeforeTry") // it is never unlocked
    private static void deadlock() throws Exception {
        var mutex = new Mutex();
        var stuck = new CompletableFuture<Thread>();
        Go.go(() -> {
            mutex.lock();
            stuck.complete(Thread.currentThread());
            mutex.lock();
        });
        Thread thread = stuck.get();
        Await.until("it waits for itself", () -> thread.getState() == Thread.State.WAITING);
    }
}
