package io.runnext.internal.scheduler;

import java.util.concurrent.locks.LockSupport;

/**
 * Short-lived threads that keep two machines' words in the JVM off one cache line.
 *
 * <p>The JVM gives each new thread the next 32 bytes of a shared table, and a carrier writes its part on every switch.
 * Two busy machines that were started one after the other can therefore slow each other by half. Threads that are alive
 * while the machines start take up the room in between. Only sysmon uses this.
 */
final class Spacer implements Runnable {
    private static final int THREADS_PER_LINE = 2;

    private final Thread[] threads;
    private int count;
    private volatile boolean released;

    Spacer(int gaps) {
        threads = new Thread[gaps * THREADS_PER_LINE];
    }

    void addGap() {
        try {
            for (int i = 0; i < THREADS_PER_LINE; i++) {
                var thread = new Thread(null, this, "runnext-spacer", 0, false);
                thread.start();
                threads[count++] = thread;
            }
        } catch (OutOfMemoryError _) {
            // The machines work without the gap.
        }
    }

    void release() {
        released = true;
        for (int i = 0; i < count; i++) LockSupport.unpark(threads[i]);
    }

    @Override
    public void run() {
        while (!released) LockSupport.park();
    }
}
