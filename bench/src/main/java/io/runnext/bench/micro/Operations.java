package io.runnext.bench.micro;

import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.select;
import static io.runnext.Go.timeout;

import io.runnext.Case;
import io.runnext.Channel;
import io.runnext.WaitGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** The cost of single operations in library mode. JMH's thread is no goroutine, so each call runs a batch in one. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Operations.BATCH)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgs = "--add-opens=java.base/java.lang=ALL-UNNAMED")
public class Operations {
    static final int BATCH = 100_000;

    /** Boxed once, so that no allocation is measured. */
    private static final Integer ONE = 1;

    /** Runs them all, and prints JMH's report. */
    public static void measure(int procs, List<String> jvmOptions) throws RunnerException {
        var options = new ArrayList<>(jvmOptions);
        options.add("-Drunnext.maxprocs=" + procs);
        options.add("--sun-misc-unsafe-memory-access=allow"); // JMH's own use, which would draw a warning
        new Runner(new OptionsBuilder()
                        .include(Operations.class.getName())
                        .jvmArgsAppend(options.toArray(String[]::new))
                        .shouldFailOnError(true)
                        .build())
                .run();
    }

    /** One goroutine parks on an unbuffered channel, and the one that it woke runs. */
    @Benchmark
    public int switchGoroutine() throws Exception {
        return call(() -> {
            Channel<Integer> there = Channel.unbuffered();
            Channel<Integer> back = answering(there);
            int total = 0;
            for (int i = 0; i < BATCH / 2; i++) {
                there.send(ONE);
                total += back.receive();
            }
            there.close();
            return total;
        });
    }

    /** Starts an empty goroutine through a wait group, and runs it. */
    @Benchmark
    public WaitGroup spawn() throws Exception {
        return call(() -> {
            var group = new WaitGroup();
            for (int i = 0; i < BATCH; i++) {
                group.go(() -> {});
            }
            group.await();
            return group;
        });
    }

    /** A send and a receive that do not wait. */
    @Benchmark
    public int bufferedSendAndReceive() throws Exception {
        return call(() -> {
            Channel<Integer> channel = Channel.buffered(16);
            int total = 0;
            for (int i = 0; i < BATCH; i++) {
                channel.send(ONE);
                total += channel.receive();
            }
            return total;
        });
    }

    /** A buffered send, and a select over two channels that finds it. */
    @Benchmark
    public int sendAndSelect() throws Exception {
        return call(() -> {
            Channel<Integer> silent = Channel.buffered(1);
            Channel<Integer> busy = Channel.buffered(1);
            int total = 0;
            for (int i = 0; i < BATCH; i++) {
                busy.send(ONE);
                total += select(silent.onReceive(value -> value), busy.onReceive(value -> value));
            }
            return total;
        });
    }

    /** Two switches, with one timer armed and cancelled: the timer costs what this takes beyond those. */
    @Benchmark
    public int roundTripUnderTimer() throws Exception {
        return call(() -> {
            Channel<Integer> there = Channel.unbuffered();
            Channel<Integer> back = answering(there);
            Case<Integer, RuntimeException> reply = back.onReceive(value -> value);
            Case<Integer, RuntimeException> timer = timeout(Duration.ofMinutes(1), () -> 0);
            int total = 0;
            for (int i = 0; i < BATCH; i++) {
                there.send(ONE);
                total += select(reply, timer);
            }
            there.close();
            return total;
        });
    }

    private static Channel<Integer> answering(Channel<Integer> requests) {
        Channel<Integer> replies = Channel.unbuffered();
        go(() -> {
            for (Integer value : requests) {
                replies.send(value);
            }
        });
        return replies;
    }
}
