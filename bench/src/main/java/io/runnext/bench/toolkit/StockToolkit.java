package io.runnext.bench.toolkit;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads on the JDK's scheduler: everything but the channels. */
abstract class StockToolkit<C> implements Toolkit<C, CountDownLatch> {
    @Override
    public final void go(Task task) {
        Thread.startVirtualThread(task);
    }

    @Override
    public final CountDownLatch group(int count) {
        return new CountDownLatch(count);
    }

    @Override
    public final void done(CountDownLatch group) {
        group.countDown();
    }

    @Override
    public final void await(CountDownLatch group) throws InterruptedException {
        group.await();
    }

    @Override
    public final Lock lock() {
        return new ReentrantLock();
    }
}
