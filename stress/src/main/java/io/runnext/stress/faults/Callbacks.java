package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Alarm;
import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Scheduler;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** The user's code throws wherever runnext calls it, and so does the handler that hears of it. */
final class Callbacks {
    private Callbacks() {}

    static void run(Duration length) throws Exception {
        var reports = new Semaphore(0);
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> {
            reports.release();
            Thread.currentThread().interrupt();
            throw new Error("from the handler");
        });
        Fault.repeat(
                length,
                () -> Fault.runWithin("work beside failures", () -> {
                    Channel<Integer> channel = Channel.buffered(1);
                    channel.send(1);
                    Go.go(Callbacks::fail);
                    Alarm.afterFunc(Duration.ofNanos(50_000), Callbacks::fail);
                    Go.go(() -> Go.blocking(Callbacks::fail));
                    Go.go(() -> Go.uninterruptibly(Callbacks::fail));
                    Go.go(() -> Go.select(channel.onReceiveDo(_ -> fail())));
                    Scheduler.current().executor().execute(Callbacks::fail);
                    reports.acquire(6);
                    check(channel.trySend(2), "a select whose handler threw did not receive");
                }));
        check(reports.availablePermits() == 0, "a failure was reported twice");
    }

    private static void fail() {
        throw new InternalError("planned");
    }
}
