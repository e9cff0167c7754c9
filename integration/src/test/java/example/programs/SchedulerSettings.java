package example.programs;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;
import jdk.management.VirtualThreadSchedulerMXBean;

/** Prints what JMX says about the scheduler, in the situation that the first argument names. */
public final class SchedulerSettings {
    private static final VirtualThreadSchedulerMXBean SCHEDULER =
            ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);

    private SchedulerSettings() {}

    public static void main(String[] arguments) throws Exception {
        Threads.printCarrier();
        switch (arguments[0]) {
            case "parallelism" -> System.out.println("parallelism " + SCHEDULER.getParallelism() + ".");
            case "carriers" -> countCarriersOfPinnedThreads();
            case "resize" -> resize();
            case "queue" -> queueBehindOneCarrier();
            case "active" ->
                System.out.println("active "
                        + ManagementFactory.getPlatformMBeanServer()
                                .getAttribute(new ObjectName(arguments[1]), "Active"));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void countCarriersOfPinnedThreads() throws Exception {
        List<String> carriers = Threads.callOnEach(12, () -> {
            Threads.pinned(() -> LockSupport.parkNanos(50_000_000));
            return Thread.currentThread().toString().replaceFirst(".*@", "");
        });
        System.out.println("carriers " + carriers.stream().distinct().count() + ".");
    }

    private static void resize() throws Exception {
        SCHEDULER.setParallelism(5);
        var everyone = new Phaser(5);
        Threads.callOnEach(5, () -> {
            Threads.pinned(everyone::arriveAndAwaitAdvance);
            return true;
        });
        try {
            SCHEDULER.setParallelism(0);
        } catch (IllegalArgumentException refused) {
            System.out.println("refused 0, kept " + SCHEDULER.getParallelism() + ".");
        }
    }

    private static void queueBehindOneCarrier() throws InterruptedException {
        var holding = new CompletableFuture<Void>();
        var release = new CompletableFuture<Void>();
        List<Thread> threads = new ArrayList<>();
        threads.add(Thread.startVirtualThread(() -> Threads.pinned(() -> {
            holding.complete(null);
            release.join();
        })));
        holding.join();
        for (int queued = 0; queued < 10; queued++) threads.add(Thread.startVirtualThread(() -> {}));
        System.out.println("busy " + SCHEDULER);

        release.complete(null);
        for (Thread thread : threads) thread.join();
        while (SCHEDULER.getMountedVirtualThreadCount() > 0) Thread.sleep(1);
        System.out.println("idle " + SCHEDULER);
    }
}
