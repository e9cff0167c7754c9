package io.runnext.netpoll;

import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;

/** Endless work in steps of 20 microseconds, which keeps a scheduler's run queues from ever emptying. */
enum Load {
    /** Threads that yield, and so pass through the global queue. */
    YIELDING {
        @Override
        @SuppressWarnings("ThreadPriorityCheck") // yielding is this load
        void start(ThreadFactory threads) {
            threads.newThread(() -> {
                        while (true) {
                            step();
                            Thread.yield();
                        }
                    })
                    .start();
        }
    },
    /** Pairs that wake each other, and so stay in their processor's own queue. */
    PING_PONG {
        @Override
        void start(ThreadFactory threads) {
            var ping = new Semaphore(1);
            var pong = new Semaphore(0);
            threads.newThread(() -> play(ping, pong)).start();
            threads.newThread(() -> play(pong, ping)).start();
        }
    },
    /** Threads that each start their successor. */
    SPAWNING {
        @Override
        void start(ThreadFactory threads) {
            threads.newThread(() -> {
                        step();
                        start(threads);
                    })
                    .start();
        }
    };

    /** Steps taken so far: a clock that stands still while the machine runs other programs. */
    static final AtomicLong STEPS = new AtomicLong();

    /** Starts one chain of steps, which is enough for one processor. */
    abstract void start(ThreadFactory threads);

    private static void play(Semaphore mine, Semaphore theirs) {
        while (true) {
            mine.acquireUninterruptibly();
            step();
            theirs.release();
        }
    }

    private static void step() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < 20_000) Thread.onSpinWait();
        STEPS.incrementAndGet();
    }
}
