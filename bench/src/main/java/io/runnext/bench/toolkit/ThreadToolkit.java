package io.runnext.bench.toolkit;

import java.util.concurrent.ThreadFactory;

/** runnext's channels, wait group and mutex on threads that runnext does not schedule. */
final class ThreadToolkit extends RunnextToolkit {
    private final ThreadFactory threads;

    ThreadToolkit(ThreadFactory threads) {
        this.threads = threads;
    }

    @Override
    public void go(Task task) {
        threads.newThread(task).start();
    }
}
