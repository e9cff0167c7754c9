package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.Scheduler;
import io.runnext.testkit.Await;
import java.lang.management.ManagementFactory;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import javax.management.ObjectName;

/** Programs in which schedulers come and go around socket waits. Each needs a fresh JVM, and fails by throwing. */
enum Coexistence {
    EARLIER_WAITS {
        @Override
        void run() throws Exception {
            try (var fed = Connection.ofSockets();
                    var closed = Connection.ofSockets();
                    var selector = Selector.open()) {
                Task<Integer> reader = Task.start(VIRTUAL, fed::read).parked();
                Task<Integer> writer = Task.start(VIRTUAL, fed::flood).parked();
                Task<Integer> doomed = Task.start(VIRTUAL, closed::read).parked();
                Task<Integer> selecting =
                        Task.<Integer>start(VIRTUAL, selector::select).parked();

                try (var scheduler = newScheduler()) {
                    readOnce(scheduler.threadFactory());
                    fed.feed(7);
                    assertThat(reader.join()).isEqualTo(7);
                    fed.drain();
                    writer.join();
                    closed.near().close();
                    assertThatThrownBy(doomed::join).isInstanceOf(SocketException.class);
                    selector.wakeup();
                    assertThat(selecting.join()).isZero();
                }
            }
        }
    },
    SHARED_SOCKET {
        @Override
        void run() throws Exception {
            try (var one = newScheduler();
                    var other = newScheduler()) {
                var kinds = List.of(
                        one.threadFactory(),
                        other.threadFactory(),
                        VIRTUAL,
                        Thread.ofPlatform().factory());
                for (ThreadFactory first : kinds) {
                    for (ThreadFactory second : kinds) share(first, second);
                }
            }
        }

        private void share(ThreadFactory first, ThreadFactory second) throws Exception {
            try (var connection = Connection.ofSockets()) {
                readOnce(first, connection);
                readOnce(second, connection);
                Task<Integer> reader = inCall(first, connection::read);
                Task<Integer> writer = inCall(second, connection::flood);
                Task.start(second, ((Task.Action) connection.near()::close).callable())
                        .join();
                assertThatThrownBy(reader::join).isInstanceOf(SocketException.class);
                assertThatThrownBy(writer::join).isInstanceOf(SocketException.class);
            }
        }
    },
    SURVIVORS {
        @Override
        void run() throws Exception {
            try (var fed = Connection.ofSockets();
                    var closed = Connection.ofSockets();
                    var silent = Connection.ofSockets()) {
                silent.near().setSoTimeout(500);
                var survivors = new CompletableFuture<List<Task<Integer>>>();
                Set<Thread> earlier = Thread.getAllStackTraces().keySet();
                List<Thread> carriers;
                try (var scheduler = newScheduler()) {
                    // Threads that a goroutine starts inherit its scheduler, which does not wait for them.
                    scheduler.go(() -> survivors.complete(List.of(
                            inCall(VIRTUAL, () -> fed.read() + fed.read()),
                            inCall(VIRTUAL, closed::read),
                            Task.start(VIRTUAL, silent::read))));
                    survivors.get();
                    carriers = Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> thread.getName().startsWith("runnext-m-") && !earlier.contains(thread))
                            .toList();
                }
                // Until its carrier has gone, the closed scheduler might still poll.
                assertThat(carriers).isNotEmpty();
                for (Thread carrier : carriers) carrier.join();
                Task<Integer> reader = survivors.get().get(0);
                fed.feed(3);
                while (fed.near().getInputStream().available() > 0) Thread.sleep(1);
                reader.parked();
                fed.feed(4);
                assertThat(reader.join()).isEqualTo(7);
                closed.near().close();
                assertThatThrownBy(survivors.get().get(1)::join).isInstanceOf(SocketException.class);
                assertThatThrownBy(survivors.get().get(2)::join).isInstanceOf(SocketTimeoutException.class);
            }
        }
    },
    MANY_SCHEDULERS {
        @Override
        void run() throws Exception {
            useAScheduler();
            long before = EchoServer.openDescriptors();
            for (int round = 0; round < 20; round++) useAScheduler();
            Await.until("descriptors are closed", () -> EchoServer.openDescriptors() <= before);
        }

        private void useAScheduler() throws Exception {
            try (var scheduler = newScheduler()) {
                readOnce(scheduler.threadFactory());
            }
        }
    },
    COUNT_WAITS {
        @Override
        void run() throws Exception {
            for (int round = 0; round < 5; round++) readOnce(VIRTUAL);
            var bean = new ObjectName("io.runnext:type=Scheduler");
            System.out.print(ManagementFactory.getPlatformMBeanServer().getAttribute(bean, "NetworkWaits"));
        }
    };

    private static final ThreadFactory VIRTUAL = Thread.ofVirtual().factory();

    abstract void run() throws Exception;

    public static void main(String[] arguments) throws Exception {
        valueOf(arguments[0]).run();
    }

    private static Scheduler newScheduler() {
        return Scheduler.builder().maxProcs(1).build();
    }

    private static void readOnce(ThreadFactory threads) throws Exception {
        try (var connection = Connection.ofSockets()) {
            readOnce(threads, connection);
        }
    }

    private static void readOnce(ThreadFactory threads, Connection connection) throws Exception {
        Task<Integer> reader = inCall(threads, connection::read);
        connection.feed(7);
        assertThat(reader.join()).isEqualTo(7);
    }

    /** Starts a socket call and returns once it waits, which a platform thread does in native code. */
    private static Task<Integer> inCall(ThreadFactory threads, Callable<Integer> call) throws InterruptedException {
        Task<Integer> task = Task.start(threads, call);
        if (task.thread().isVirtual()) return task.parked();
        Await.until(
                "in native code",
                () -> ManagementFactory.getThreadMXBean()
                        .getThreadInfo(task.thread().threadId())
                        .isInNative());
        return task;
    }
}
