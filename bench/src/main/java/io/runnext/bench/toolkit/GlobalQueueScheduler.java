package io.runnext.bench.toolkit;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;

/** The plainest scheduler of virtual threads: a fixed number of carriers that all take from one queue. */
final class GlobalQueueScheduler implements Executor {
    // Free of locks, since a virtual thread that waited for a carrier's lock could need that carrier.
    private final BlockingQueue<Runnable> ready = new LinkedTransferQueue<>();

    GlobalQueueScheduler(int carriers) {
        for (int i = 0; i < carriers; i++) {
            Thread.ofPlatform().daemon().name("carrier-" + i).start(this::carry);
        }
    }

    /** Makes virtual threads that run here. Needs {@code java.lang} opened. */
    ThreadFactory threadFactory() {
        try {
            var builder = Thread.ofVirtual().getClass().getDeclaredConstructor(Executor.class);
            builder.setAccessible(true);
            return builder.newInstance(this).factory();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JDK takes no scheduler for virtual threads", e);
        }
    }

    @Override
    public void execute(Runnable continuation) {
        ready.add(continuation);
    }

    private void carry() {
        while (true) {
            try {
                ready.take().run();
            } catch (InterruptedException meantForAVirtualThread) {
                // An interrupt of a mounted virtual thread also reaches its carrier, which must live on.
            }
        }
    }
}
