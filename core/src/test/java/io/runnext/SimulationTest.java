package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.timeout;
import static io.runnext.Simulated.elapsed;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.runnext.internal.scheduler.Machine;
import io.runnext.testkit.Await;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void aDayOfRetriesWithBackOffPassesAtOnce() throws Exception {
        long start = System.nanoTime();
        int attempts = Simulation.call(1, () -> {
            int count = 0;
            for (long pause = 100; elapsed().compareTo(ofDays(1)) < 0; pause = Math.min(2 * pause, 30_000), count++) {
                sleep(ofMillis(pause + Simulation.random().nextInt(100)));
            }
            return count;
        });
        System.out.printf("a simulated day, %d retries: %d ms%n", attempts, (System.nanoTime() - start) / 1_000_000);
        assertThat(attempts).isBetween(2870, 2890);
    }

    @Test
    void aSeedGivesTheSameOrderInSeparateJvmsAndOtherSeedsGiveOthers() throws Exception {
        List<String> here = orders();
        assertThat(here).doesNotHaveDuplicates();
        for (Mode mode : List.of(Mode.LIBRARY, Mode.AGENT)) {
            String printed = Command.java(mode)
                    .main(SimulationTest.class, "orders")
                    .run()
                    .successfulOut();
            assertThat(printed.lines()).containsExactlyElementsOf(here);
        }
    }

    /** The child JVMs' program. */
    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("orders")) orders().forEach(System.out::println);
        else waitInTheJdkForHours();
    }

    private static List<String> orders() throws Exception {
        List<String> orders = new ArrayList<>();
        for (int seed = 0; seed < 10; seed++) orders.add(Simulation.call(seed, SimulationTest::mixOfEverything));
        return orders;
    }

    private static String mixOfEverything() throws Exception {
        var log = new StringBuilder();
        var mutex = new Mutex();
        Channel<Integer> left = Channel.buffered(100);
        Channel<Integer> right = Channel.buffered(100);
        Goroutines.inParallel(6, id -> {
            for (int i = 0; i < 10; i++) {
                sleep(ofMillis(Simulation.random().nextInt(3)));
                synchronized (log) {
                    log.append(select(left.onSend(id, () -> 'L'), right.onSend(id, () -> 'R')));
                }
                holding(mutex, () -> log.append(id).append(left.size()));
            }
        });
        return log.append(elapsed()).toString();
    }

    @Test
    void exploreFindsACheckThenAct() {
        SimulationFailure found = findAndReplay(() -> {
            var mutex = new Mutex();
            var balance = new AtomicInteger(100);
            Goroutines.inParallel(2, _ -> {
                var enough = new boolean[1];
                holding(mutex, () -> enough[0] = balance.get() >= 100);
                if (enough[0]) holding(mutex, () -> balance.addAndGet(-100));
            });
            assertThat(balance.get()).as("balance").isZero();
        });
        assertThat(found).hasMessageContaining("balance").hasCauseInstanceOf(AssertionError.class);
    }

    @Test
    void exploreFindsLocksTakenInOppositeOrderAndShowsBothStacks() {
        SimulationFailure found = findAndReplay(() -> {
            List<Mutex> locks = List.of(new Mutex(), new Mutex());
            Goroutines.inParallel(2, id -> holding(locks.get(id), () -> holding(locks.get(1 - id), () -> {})));
        });
        assertThat(found)
                .hasMessageContainingAll("deadlock", "2 goroutines [sync.Mutex.Lock", "SimulationTest.holding");
    }

    @Test
    void exploreFindsASenderLeakedByATimeOut() {
        SimulationFailure found = findAndReplay(() -> {
            Channel<String> reply = Channel.unbuffered();
            go(() -> {
                sleep(ofSeconds(1));
                reply.send("late");
            });
            select(reply.onReceive(value -> value), timeout(ofSeconds(1), () -> "none"));
        });
        assertThat(found).hasMessageContainingAll("leak", "[chan send", "SimulationTest");
    }

    @Test
    void runThrowsWhatTheBodyThrewAndUnwindsTheOthers() {
        var failure = new IOException();
        var unwound = new CompletableFuture<Throwable>();
        assertThatThrownBy(() -> Simulation.run(1, () -> {
                    go(() -> unwound.complete(
                            catchThrowableOfType(InterruptedException.class, Simulated::sleepForEver)));
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(unwound.getNow(null)).isNotNull();
    }

    @Test
    void anUncaughtExceptionFailsTheSimulation() {
        assertThatThrownBy(() -> Simulation.run(7, () -> go(() -> Channel.buffered(-1))))
                .isInstanceOf(SimulationFailure.class)
                .hasMessageStartingWith("with seed 7")
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aGoroutineThatNeverBlocksIsALeakToo() {
        assertThatThrownBy(() -> Simulation.run(
                        1,
                        () -> go(() -> {
                            while (!Thread.interrupted()) gosched();
                        })))
                .hasMessageContaining("leak");
    }

    @Test
    void anInterruptEndsAnEndlessSimulationWithItsStacks() {
        Thread test = Thread.currentThread();
        assertThatThrownBy(() -> Simulation.run(1, () -> {
                    test.interrupt();
                    while (true) sleep(ofMillis(1));
                }))
                .isInstanceOf(InterruptedException.class)
                .hasMessageContaining("SimulationTest");
    }

    @Test
    void awaitIdleReturnsWhenTheOthersAreBlockedAndNoTimeHasPassed() throws Exception {
        Simulation.explore(20, () -> {
            Channel<Integer> steps = Channel.buffered(10);
            for (int i = 0; i < 5; i++) go(() -> steps.send(1));
            Go.afterFunc(ofMillis(1), () -> steps.send(5));
            Simulation.awaitIdle();
            assertThat(steps.size()).isEqualTo(5);
            assertThat(elapsed()).isZero();
        });
    }

    @Test
    void withTheAgentTheJdksWaitsFollowVirtualTime() throws Exception {
        assertThat(Command.java(Mode.AGENT)
                        .main(SimulationTest.class, "waits")
                        .run()
                        .successfulOut())
                .isEqualTo("PT7H\n");
    }

    private static void waitInTheJdkForHours() throws Exception {
        Duration took = Simulation.call(1, () -> {
            Thread.sleep(ofHours(1));
            Thread.sleep(ofHours(1));
            assertThat(new CountDownLatch(1).await(1, HOURS)).isFalse();
            assertThat(new ArrayBlockingQueue<>(1).poll(1, HOURS)).isNull();
            assertThatThrownBy(() -> new CompletableFuture<>().get(1, HOURS)).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(() -> new FutureTask<>(() -> 1).get(1, HOURS)).isInstanceOf(TimeoutException.class);
            Thread.startVirtualThread(new FutureTask<>(() -> new CountDownLatch(1).await(1, HOURS)))
                    .join();
            return elapsed();
        });
        System.out.println(took);

        long start = System.nanoTime();
        Go.run(() -> Thread.sleep(20));
        assertThat(System.nanoTime() - start).as("outside, a sleep is real").isGreaterThanOrEqualTo(20_000_000);
    }

    @Test
    void withoutTheAgentThreadSleepKeepsItsPlaceOnTheVirtualClock() throws Exception {
        Simulation.run(1, () -> {
            var before = Go.async(() -> Go.after(ofMillis(49)).receive());
            var later = Go.after(ofMillis(51));
            Thread.sleep(50);
            assertThat(elapsed()).hasMillis(50);
            assertThat(before).isDone();
            assertThat(later.stop()).isTrue();
        });
    }

    @Test
    void loopbackSocketsWorkAndAreNotADeadlock() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var outside = Go.async(() -> {
                sleep(ofMillis(400));
                try (var socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    socket.getOutputStream().write(42);
                }
                return true;
            });
            int read = Simulation.call(1, () -> {
                try (Socket socket = server.accept()) {
                    return socket.getInputStream().read();
                }
            });
            assertThat(read).isEqualTo(42);
            outside.get();
        }
    }

    @Test
    void simulationsLeaveNoThreadBehind() throws Exception {
        List<Thread> machines = new ArrayList<>();
        Simulation.explore(20, () -> machines.add(Machine.current()));
        Await.until("they end", () -> machines.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void misuseIsNamed() {
        assertThatThrownBy(() -> Simulation.run(1, () -> Simulation.run(2, () -> {})))
                .hasMessage("simulations cannot nest");
        assertThatThrownBy(() -> Simulation.run(1, () -> Go.setMaxProcs(2))).hasMessageContaining("one processor");
        assertThatThrownBy(Simulation::awaitIdle).hasMessageContaining("not in a simulation");
        assertThatThrownBy(() -> Simulation.explore(0, () -> {})).hasMessageContaining("1 or more");
    }

    private static SimulationFailure findAndReplay(Go.Body bug) {
        var found = catchThrowableOfType(SimulationFailure.class, () -> Simulation.explore(200, bug));
        assertThat(found).as("the bug is found").isNotNull();
        System.out.println("found " + found.getMessage().lines().findFirst().orElseThrow());
        Throwable original = found.getCause() != null ? found.getCause() : found;
        assertThatThrownBy(() -> Simulation.run(found.seed(), bug))
                .hasMessageStartingWith(
                        original.getMessage().lines().findFirst().orElseThrow());
        return found;
    }

    private static void holding(Lock lock, Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
