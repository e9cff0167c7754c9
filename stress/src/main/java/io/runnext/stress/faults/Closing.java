package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Scheduler;
import io.runnext.stress.chaos.Checks;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Closes a scheduler while work pours in. What it accepted has run by then, and its threads go on elsewhere. */
final class Closing {
    private final Scheduler scheduler;
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicInteger survivors = new AtomicInteger();
    private volatile boolean closed;

    private Closing(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    static void run(Duration length) throws Exception {
        var random = new SplittableRandom(1);
        Fault.repeat(
                length,
                () -> new Closing(Scheduler.builder()
                                .maxProcs(1 << random.nextInt(5))
                                .build())
                        .close(random));
    }

    private void close(SplittableRandom random) throws Exception {
        Thread feeder = Thread.ofPlatform().daemon().start(this::feed);
        for (int i = 0; i < 4; i++) startSurvivors();
        LockSupport.parkNanos(random.nextLong(3_000_000));
        boolean abruptly = random.nextBoolean();
        Fault.runWithin("close", () -> {
            if (abruptly) scheduler.shutdown(Duration.ZERO);
            else scheduler.close();
        });
        closed = true;
        feeder.join();
        check(unfinished.get() == 0, "%d goroutines were accepted, but had not ended at close", unfinished.get());
        startSurvivors();
        Checks.eventually("threads were lost with their scheduler", () -> survivors.get() == 0);
    }

    private void feed() {
        try {
            for (int i = 0; i < 5000; i++) spawn(2);
        } catch (IllegalStateException _) {
            unfinished.decrementAndGet(); // the one that was refused
        }
    }

    private void spawn(int generations) {
        unfinished.incrementAndGet();
        scheduler.go(() -> {
            try {
                Go.sleep(Duration.ofNanos(50_000L * generations));
            } catch (InterruptedException _) {
                // The grace is over.
            }
            if (generations > 0) spawn(generations - 1);
            unfinished.decrementAndGet();
        });
    }

    /** Two threads that talk, sleep, yield and spawn right through the close. */
    private void startSurvivors() {
        Channel<Integer> channel = Channel.unbuffered();
        startSurvivor(() -> {
            for (int i = 0; !closed; i++) {
                channel.send(i);
                if (i % 4 == 0) Thread.sleep(Duration.ofNanos(20_000));
                else Thread.yield();
            }
            channel.close();
        });
        startSurvivor(() -> {
            for (int i : channel) {
                if (i % 3 == 0) Go.sleep(Duration.ofNanos(20_000));
                survivors.incrementAndGet();
                Go.go(survivors::decrementAndGet);
            }
        });
    }

    private void startSurvivor(Go.Body body) {
        survivors.incrementAndGet();
        scheduler
                .threadFactory()
                .newThread(() -> {
                    try {
                        body.run();
                        survivors.decrementAndGet();
                    } catch (Exception e) {
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }
}
