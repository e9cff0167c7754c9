package example.programs;

import java.util.concurrent.CountDownLatch;

/** Spins on a virtual thread until another one stops it. On a single carrier that takes preemption. */
public final class Spinner {
    private static volatile boolean stopped;

    private Spinner() {}

    public static void main(String[] arguments) throws Exception {
        var spinning = new CountDownLatch(1);
        Thread spinner = Thread.startVirtualThread(() -> spin(spinning));
        spinning.await();
        Thread.startVirtualThread(() -> stopped = true);
        spinner.join();
    }

    private static void spin(CountDownLatch spinning) {
        do {
            spinning.countDown();
        } while (!stopped);
        System.out.println("preempted " + Thread.currentThread());
    }

    static void neverCalled() {
        System.out.println("called after all");
    }
}
