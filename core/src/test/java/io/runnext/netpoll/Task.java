package io.runnext.netpoll;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** A call on a thread of its own. */
record Task<T>(Thread thread, FutureTask<T> outcome) {
    /** A call without a result. */
    interface Action {
        void run() throws Exception;

        default Callable<Void> callable() {
            return () -> {
                run();
                return null;
            };
        }
    }

    static <T> Task<T> start(ThreadFactory threads, Callable<T> call) {
        var outcome = new FutureTask<>(call);
        Thread thread = threads.newThread(outcome);
        thread.start();
        return new Task<>(thread, outcome);
    }

    /** Returns once a virtual thread has parked. */
    static void awaitParked(Thread thread) {
        while (true) {
            switch (thread.getState()) {
                case WAITING, TIMED_WAITING -> {
                    return;
                }
                case TERMINATED -> throw new AssertionError(thread + " ended instead of waiting");
                default -> LockSupport.parkNanos(50_000);
            }
        }
    }

    Task<T> parked() {
        awaitParked(thread);
        return this;
    }

    /** Waits for the call's result, or throws what it threw. */
    T join() throws Exception {
        try {
            return outcome.get();
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof Exception cause ? cause : failed;
        }
    }
}
