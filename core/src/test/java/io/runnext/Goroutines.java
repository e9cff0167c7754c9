package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.scheduler.Fiber;
import io.runnext.internal.scheduler.WaitReason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** The steps from which the scheduler's tests are made. */
public final class Goroutines {
    private Goroutines() {}

    /** Test code, which may throw anything. */
    interface Step {
        void run() throws Throwable;
    }

    /** A goroutine that was seen waiting. */
    record Parked<T>(Thread thread, CompletableFuture<T> outcome) {
        T result() throws Exception {
            return outcome.get();
        }

        Throwable failure() throws Exception {
            return outcome.handle((_, thrown) -> thrown).get();
        }
    }

    static Scheduler scheduler(int processors) {
        return Scheduler.builder().maxProcs(processors).build();
    }

    /** Runs the step as a goroutine and waits for it. */
    static void run(Scheduler scheduler, Step step) throws Exception {
        var outcome = new CompletableFuture<Throwable>();
        scheduler.go(() -> {
            try {
                step.run();
                outcome.complete(null);
            } catch (Throwable thrown) {
                outcome.complete(thrown);
            }
        });
        Throwable thrown = outcome.get();
        if (thrown instanceof Error error) throw error;
        if (thrown != null) throw (Exception) thrown;
    }

    /** Runs the step as a goroutine on a scheduler of its own, which is closed afterwards. */
    static void run(int processors, Step step) throws Exception {
        runAndClose(scheduler(processors), step);
    }

    /** The same on one thread, so that not even a retake on a loaded machine runs two goroutines at once. */
    static void inStrictOrder(Step step) throws Exception {
        runAndClose(Scheduler.builder().maxProcs(1).maxThreads(1).build(), step);
    }

    /** After a failure the scheduler stays open, since closing could wait for ever and hide the cause. */
    private static void runAndClose(Scheduler scheduler, Step step) throws Exception {
        run(scheduler, step);
        scheduler.close();
    }

    /** Starts a goroutine, and returns once it waits in one of runnext's primitives. */
    static <T> Parked<T> park(Action<T, Exception> action) throws Exception {
        var thread = new CompletableFuture<Thread>();
        var outcome = new CompletableFuture<T>();
        go(() -> {
            thread.complete(Thread.currentThread());
            try {
                outcome.complete(action.call());
            } catch (Throwable thrown) {
                outcome.completeExceptionally(thrown);
            }
        });
        Fiber fiber = Fiber.of(thread.get());
        while (fiber.waitReason() == WaitReason.NONE && !outcome.isDone()) gosched();
        assertThat(outcome).as("it waits").isNotDone();
        return new Parked<>(fiber.thread(), outcome);
    }

    static <T> Parked<T> parkSending(SendChannel<T> channel, T value) throws Exception {
        return park(() -> {
            channel.send(value);
            return value;
        });
    }

    /** Runs the body in that many goroutines, numbered from zero, and waits for them. */
    static void inParallel(int count, VoidHandler<Integer, Exception> body) throws InterruptedException {
        start(count, body).await();
    }

    static WaitGroup start(int count, VoidHandler<Integer, Exception> body) {
        var group = new WaitGroup();
        for (int i = 0; i < count; i++) {
            int index = i;
            group.go(() -> body.accept(index));
        }
        return group;
    }

    /** Runs the body above a native frame, where its thread cannot leave the carrier. */
    public static void pinned(Go.Body body) {
        StackWalker.getInstance().walk(_ -> {
            try {
                body.run();
                return null;
            } catch (Exception e) {
                throw new CompletionException(e);
            }
        });
    }

    /** Computes until told to stop, without calling runnext or blocking. */
    static void spinUntil(AtomicBoolean stop) {
        while (!stop.get()) Thread.onSpinWait();
    }

    /** Starts two goroutines that wake each other until told to stop. Each exchange runs the action. */
    static WaitGroup pingPong(AtomicBoolean stop, Runnable exchange) {
        Channel<Boolean> ping = Channel.unbuffered();
        Channel<Boolean> pong = Channel.unbuffered();
        var pair = new WaitGroup();
        pair.go(() -> {
            for (Boolean ball : ping) pong.send(ball);
        });
        pair.go(() -> {
            while (!stop.get()) {
                ping.send(true);
                pong.receive();
                exchange.run();
            }
            ping.close();
        });
        return pair;
    }
}
