package io.runnext;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.jdk.Stacks;
import io.runnext.testkit.Mode;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A goroutine that is woken while its stack is being taken still runs when the taking fails. */
class StackTakingTest {
    private static volatile Thread watched;
    private static volatile long exchanges;
    private static int overflows;
    private static boolean taken;

    @Test
    void aTakerThatOverflowsItsOwnStackStrandsNoGoroutine() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of("-Xss256k", "-Drunnext.maxprocs=1"), StackTakingTest.class, "overflow");
    }

    static void overflow() throws Exception {
        Goroutines.pingPong(new AtomicBoolean(), () -> {
            watched = Thread.currentThread();
            long before = exchanges;
            exchanges = before + 1;
        });
        while (exchanges == 0) Thread.sleep(1);
        for (int i = 0; i < 100; i++) assertThat(Stacks.of(watched)).isNotNull(); // loads the classes
        for (int round = 0; round < 3; round++) {
            taken = false;
            takeOnTheWayUp();
        }
        assertThat(overflows).isPositive();
    }

    /** Tries at each depth from a full stack until there is room. A stranded goroutine hangs the final loop. */
    @SuppressWarnings("InfiniteRecursion") // the overflow is the point
    private static void takeOnTheWayUp() {
        try {
            takeOnTheWayUp();
        } catch (StackOverflowError _) {
            // This is the deepest frame.
        }
        if (taken) return;
        try {
            taken = Stacks.of(watched) != null;
        } catch (StackOverflowError _) {
            overflows++;
        }
        for (long before = exchanges; exchanges < before + 2; ) {}
    }
}
