package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.Go;
import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.jdk.Linux;
import io.runnext.internal.support.SpinLock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A channel's sections are too short, and its revocations too rare, for a stress test to find a hole in the bias. */
class BiasTest {
    private static final int REVOCATIONS = 20_000;

    private final Bias bias = new Bias();
    private final SpinLock lock = new SpinLock();
    private volatile boolean ownerInside;
    private volatile boolean done;

    @BeforeAll
    static void linkTheFence() {
        Schedulers.prepare();
        if (Linux.IS_HOST) Linux.link();
        assumeTrue(Linux.canFenceAllThreads(), "this system has no membarrier, so nothing is ever biased");
    }

    @Test
    void noIntruderGetsInWhileTheFavouredMachineIsInside() throws Exception {
        var grants = new AtomicInteger();
        CompletableFuture<Void> owner = Go.async(() -> {
            while (!done) {
                if (enterAndLinger()) continue;
                lock.lock();
                bias.exclude();
                bias.grant(Machine.current());
                grants.incrementAndGet();
                lock.unlock();
            }
            return null;
        });
        int overlaps = 0;
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
        try {
            for (int seen = 0; seen < REVOCATIONS && (seen == 0 || System.nanoTime() < end); ) {
                while (grants.get() == seen) Thread.onSpinWait();
                lock.lock();
                seen = grants.get();
                bias.exclude();
                for (int i = 0; i < 4; i++) {
                    if (ownerInside) overlaps++;
                    Thread.onSpinWait();
                }
                lock.unlock();
            }
        } finally {
            done = true;
        }
        owner.get();
        assertThat(overlaps).isZero();
    }

    /** Most sections are brief, so that an intruder often meets the way in; a few outlast a revocation. */
    private boolean enterAndLinger() {
        Bias.Holder held = bias.enter();
        if (held == null) return false;
        ownerInside = true;
        int pauses = ThreadLocalRandom.current().nextInt(64) == 0 ? 1000 : 4;
        for (int i = 0; i < pauses; i++) Thread.onSpinWait();
        ownerInside = false;
        held.leave();
        return true;
    }
}
