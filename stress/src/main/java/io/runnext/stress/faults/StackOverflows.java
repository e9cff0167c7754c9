package io.runnext.stress.faults;

import static io.runnext.stress.chaos.Checks.check;

import io.runnext.Alarm;
import io.runnext.Case;
import io.runnext.Channel;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.WaitGroup;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tries each operation with the stack full, then with one frame less, and so on until it succeeds. Every attempt that
 * overflows must have had no effect. The first pass is each operation's first use in the JVM, and later ones run
 * compiled code.
 */
final class StackOverflows {
    private static final Duration NAP = Duration.ofNanos(200_000);
    private static final int SLEEPERS = 300;

    /** The overflow that came nearest to success, which is the likely cause of a failure. */
    private static volatile @Nullable StackOverflowError latest;

    private StackOverflows() {}

    static void run(Duration length) throws Exception {
        List<Map.Entry<String, Go.Body>> trials = List.of(
                Map.entry("go", () -> runsOnce(body -> () -> Go.go(body))),
                Map.entry("call", () -> runsOnce(body -> () -> Go.run(body))),
                Map.entry("blocking", () -> runsOnce(body -> () -> Go.blocking(body))),
                Map.entry("send", () -> sendsOnce(0, channel -> () -> channel.send(1))),
                Map.entry("buffered send", () -> sendsOnce(1, channel -> () -> channel.send(1))),
                Map.entry("select", () -> sendsOnce(0, StackOverflows::selectToSend)),
                Map.entry("receive", StackOverflows::receive),
                Map.entry("sleep", () -> dive(() -> Go.sleep(NAP))),
                Map.entry("mutex", StackOverflows::mutex),
                Map.entry("wait group", StackOverflows::waitGroup),
                Map.entry("alarm", () -> dive(() -> Alarm.after(NAP).receive())),
                Map.entry("afterFunc", () -> runsOnce(body -> () -> Alarm.afterFunc(NAP, body))),
                Map.entry("unpark", StackOverflows::unpark));
        try {
            Fault.repeat(length, () -> {
                for (var trial : trials) Fault.runWithin(trial.getKey(), trial.getValue());
            });
        } catch (AssertionError failure) {
            if (latest != null) failure.addSuppressed(latest);
            throw failure;
        }
    }

    @SuppressWarnings({"InfiniteRecursion", "StaticAssignmentOfThrowable"}) // overflows are what it is for
    private static void dive(Go.Body operation) throws Exception {
        try {
            dive(operation);
        } catch (StackOverflowError overflow) {
            latest = overflow;
            operation.run();
        }
    }

    private static void runsOnce(Function<Go.Body, Go.Body> starter) throws Exception {
        var runs = new Semaphore(0);
        dive(starter.apply(runs::release));
        runs.acquire();
        check(!runs.tryAcquire(1, TimeUnit.MILLISECONDS), "it ran twice");
    }

    /** The receiver is parked for one dive, and comes late for the other. */
    private static void sendsOnce(int capacity, Function<Channel<Integer>, Go.Body> sender) throws Exception {
        Channel<Integer> channel = Channel.buffered(capacity);
        CompletableFuture<Long> received = Go.async(() -> {
            channel.receive();
            Thread.sleep(30);
            return 1 + channel.stream().count();
        });
        Thread.sleep(1);
        Go.Body send = sender.apply(channel);
        dive(send);
        dive(send);
        dive(channel::close);
        check(received.get() == 2, "%d values arrived instead of 2", received.get());
    }

    private static Go.Body selectToSend(Channel<Integer> channel) {
        List<Case<Integer, RuntimeException>> cases = List.of(
                channel.onSend(1, () -> 1),
                Channel.<Integer>never().onReceive(value -> value),
                Go.timeout(Duration.ofDays(1), () -> 0));
        return () -> Go.<Integer, RuntimeException>select(cases);
    }

    private static void receive() throws Exception {
        Channel<Integer> channel = Channel.unbuffered();
        Go.go(() -> {
            channel.send(1);
            Thread.sleep(30);
            channel.send(2);
            channel.close();
        });
        int[] sum = {0};
        for (int i = 0; i < 2; i++) dive(() -> sum[0] += channel.receive());
        check(sum[0] == 3 && channel.receiveOrNull() == null, "a value was lost");
    }

    @SuppressWarnings("LockNotBeforeTry") // a mutex has no owner
    private static void mutex() throws Exception {
        var mutex = new Mutex();
        mutex.lock();
        CompletableFuture<Boolean> behind = Go.async(() -> {
            Thread.sleep(20);
            Go.afterFunc(NAP, mutex::unlock);
            mutex.lock();
            mutex.unlock();
            return true;
        });
        dive(() -> {
            mutex.lock();
            mutex.unlock();
        });
        check(behind.get() && !mutex.isLocked(), "the mutex stayed locked");
    }

    private static void waitGroup() throws Exception {
        var group = new WaitGroup();
        runsOnce(body -> () -> group.go(body));
        group.add(1);
        Go.go(() -> dive(group::done));
        dive(group::await);
    }

    /**
     * An unpark that returns must wake its thread. One that overflows inside the JDK, before any scheduler hears of it,
     * can strand the thread; taking its stack makes the JDK submit it again.
     */
    private static void unpark() throws Exception {
        var released = new AtomicBoolean();
        Thread[] sleepers = new Thread[SLEEPERS];
        Arrays.setAll(
                sleepers,
                _ -> Thread.startVirtualThread(() -> {
                    while (!released.get()) LockSupport.park();
                }));
        for (Thread sleeper : sleepers) {
            while (sleeper.getState() != Thread.State.WAITING) Thread.yield();
        }
        released.set(true);
        boolean[] returned = new boolean[SLEEPERS];
        int[] next = {0};
        var goOn = new StackOverflowError();
        dive(() -> {
            int index = next[0]++;
            LockSupport.unpark(sleepers[index]);
            returned[index] = true;
            if (next[0] < SLEEPERS) throw goOn;
        });
        for (int i = 0; i < SLEEPERS; i++) {
            if (!returned[i]) {
                LockSupport.unpark(sleepers[i]);
                var _ = sleepers[i].getStackTrace();
            }
            sleepers[i].join();
        }
    }
}
