package io.runnext.stress.chaos;

import io.runnext.Go;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A thread that may be interrupted only while it is exposed, so that no interrupt reaches its next goroutine. */
final class Target {
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable Thread thread;

    /** Interrupts the targets at random for the rest of the round. */
    static void harass(Round round, SplittableRandom random, List<Target> targets) {
        round.disturb(
                random, 300, own -> targets.get(own.nextInt(targets.size())).interrupt());
    }

    /** Runs the body exposed, and drops an interrupt that it leaves behind. */
    void expose(Go.Body body) throws Exception {
        aimAt(Thread.currentThread());
        try {
            body.run();
        } finally {
            aimAt(null);
            Thread.interrupted();
        }
    }

    private void aimAt(@Nullable Thread exposed) {
        lock.lock();
        try {
            thread = exposed;
        } finally {
            lock.unlock();
        }
    }

    private void interrupt() {
        lock.lock();
        try {
            if (thread != null) thread.interrupt();
        } finally {
            lock.unlock();
        }
    }
}
