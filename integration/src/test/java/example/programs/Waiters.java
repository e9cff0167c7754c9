package example.programs;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** Leaves virtual threads waiting in three ways, until standard input ends. */
public final class Waiters {
    private Waiters() {}

    public static void main(String[] arguments) throws Exception {
        Threads.printCarrier();
        var monitor = new Object();
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            synchronized (monitor) {
                List<Thread> waiters = List.of(
                        start("sleeper", () -> {
                            Thread.sleep(Duration.ofHours(1));
                            return null;
                        }),
                        start("acceptor", listener::accept),
                        start("contender", () -> {
                            synchronized (monitor) {
                                return null;
                            }
                        }));
                // Before the scheduler is warm, a thread may also wait for a moment to load a class.
                do {
                    Thread.sleep(100);
                } while (waiters.stream().anyMatch(waiter -> waiter.getState() == Thread.State.RUNNABLE));
                System.out.println("all waiting");
                System.in.readAllBytes();
            }
        }
    }

    private static Thread start(String name, Callable<?> task) {
        return Thread.ofVirtual().name(name).start(new FutureTask<>(task));
    }
}
