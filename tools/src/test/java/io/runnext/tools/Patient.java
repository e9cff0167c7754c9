package io.runnext.tools;

import static io.runnext.Go.go;

import io.runnext.Channel;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.testkit.Await;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** A program with one planted trouble for each diagnostic. Its spinner leaves a one-processor scheduler none idle. */
final class Patient {
    static final int DEPTH = 100;

    private static final Channel<String> MAIL = Channel.unbuffered();
    private static final Mutex MUTEX = new Mutex();
    private static final Object MONITOR = new Object();
    private static volatile long sink;

    private Patient() {}

    /** With a folder, it writes its profiles there and ends. Without, it runs until its input ends. */
    public static void main(String[] arguments) throws Exception {
        MUTEX.lock();
        synchronized (MONITOR) {
            for (int i = 0; i < 20; i++) go(Patient::awaitMail);
            for (int i = 0; i < 5; i++) go(Patient::wantMutex);
            for (int i = 0; i < 2; i++) go(Patient::wantMonitor);
            for (int i = 0; i < 40; i++) go(Patient::nap);
            for (int i = 0; i < 3; i++) go(Patient::leak);
            Await.until("all wait", () -> Diagnostics.metrics().waiting() == 70 && Go.goroutineCount() == 70);
            var burning = new CountDownLatch(1);
            go(() -> descend(DEPTH, burning));
            burning.await();
            System.out.println("ready");
            if (arguments.length > 0) record(Path.of(arguments[0]));
            else System.in.readAllBytes();
        }
    }

    private static void record(Path folder) throws Exception {
        try (var _ = Diagnostics.startCpuProfile(folder.resolve("profile"));
                var _ = Diagnostics.startBlockProfile(folder.resolve("block"));
                var _ = Diagnostics.startMutexProfile(folder.resolve("mutex"))) {
            Thread.sleep(1_500);
        }
        Diagnostics.writeGoroutineProfile(folder.resolve("goroutine"));
    }

    private static void descend(int levels, CountDownLatch burning) throws InterruptedException {
        if (levels > 0) {
            descend(levels - 1, burning);
            return;
        }
        Go.sleep(Duration.ofMillis(5)); // after a park, the JVM thaws frames only as they are returned to
        burning.countDown();
        while (true) sink = burn(sink);
    }

    private static long burn(long seed) {
        for (int i = 0; i < 1_000_000; i++) seed = seed * 6364136223846793005L + (seed >>> 29) + i;
        return seed;
    }

    private static void awaitMail() throws InterruptedException {
        MAIL.receive();
    }

    private static void wantMutex() {
        MUTEX.lock();
    }

    private static void wantMonitor() {
        synchronized (MONITOR) {
            MONITOR.notifyAll();
        }
    }

    private static void nap() throws InterruptedException {
        Thread.sleep(Duration.ofHours(1));
    }

    private static void leak() throws InterruptedException {
        Channel.unbuffered().send("unread");
    }
}
