package io.runnext.diagnostics;

import static io.runnext.Go.go;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.Channel;
import io.runnext.Diagnostics;
import io.runnext.Go;
import io.runnext.Mutex;
import io.runnext.Simulation;
import io.runnext.testkit.Await;
import io.runnext.testkit.Child;
import io.runnext.testkit.Mode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeadlockTest {
    private static final String ASLEEP = "all goroutines are asleep";
    private static final List<Child> WAKEABLE = new ArrayList<>();

    /** These take the watchdog's time and no processor's, so they run side by side. */
    private static Child cycle;

    private static Child asleep;

    @BeforeAll
    static void startWatched() throws Exception {
        for (String program : List.of(
                "timerPending", "socketPending", "mainPolls", "simulating", "fedByADaemon", "stockThreadWorks")) {
            WAKEABLE.add(Programs.of(Mode.LIBRARY, DeadlockTest.class, program).start());
        }
        WAKEABLE.add(Programs.of(Mode.LIBRARY, DeadlockTest.class, "allAsleep", "-Drunnext.deadlocks=false")
                .start());
        cycle = Programs.of(Mode.AGENT, DeadlockTest.class, "cycleBesideATicker", Programs.WITHOUT_JVMTI)
                .start();
        asleep = Programs.of(Mode.AGENT, DeadlockTest.class, "allAsleep").start();
    }

    @AfterAll
    static void endWatched() throws Exception {
        for (Child child : WAKEABLE) child.close();
        cycle.close();
        asleep.close();
    }

    /** Scenario 11, unasked. */
    @Test
    void theWatchdogReportsOnceAndOnlyWhatIsStuckAndKillsNothing() throws Exception {
        cycle.awaitOutput("deadlock: a cycle of 2 locks");
        asleep.awaitOutput(ASLEEP);
        Thread.sleep(2_500); // one more look

        assertThat(cycle.err())
                .containsOnlyOnce("deadlock:")
                .contains("forwards", "backwards")
                .doesNotContain(ASLEEP);
        assertThat(asleep.err()).containsOnlyOnce(ASLEEP).contains("[chan send", "thread \"main\" [WAITING]");
        for (Child child : WAKEABLE) assertThat(child.err()).isEmpty();
        assertThat(WAKEABLE).allMatch(child -> child.process().isAlive());
        assertThat(List.of(cycle, asleep)).allMatch(child -> child.process().isAlive());
    }

    /** Scenario 11, on request. */
    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void cyclesOfEveryKindOfLockAreReportedWithBothStacks(Mode mode) throws Exception {
        Programs.run(mode, DeadlockTest.class, "everyKind", "-Drunnext.deadlocks=false");
    }

    @Test
    void cyclesAreFoundInCompiledSynchronizedMethodsUnderTheLaunchersFlags() throws Exception {
        Programs.run(Mode.AGENT, DeadlockTest.class, "transferBothWays", Programs.WITHOUT_JVMTI);
    }

    private static final class Account {
        private long balance;

        synchronized void transferTo(Account other) {
            balance--;
            other.deposit();
        }

        synchronized void deposit() {
            balance++;
        }
    }

    static void transferBothWays() throws InterruptedException {
        List<Account> accounts = List.of(new Account(), new Account());
        for (int i = 0; i < 5_000_000; i++) accounts.get(i & 1).transferTo(accounts.get(~i & 1));
        assertThat(accounts).allMatch(account -> account.balance == 0);
        Go.setMaxProcs(2);
        for (List<Account> pair : List.of(accounts, accounts.reversed())) {
            go(() -> {
                while (true) pair.getFirst().transferTo(pair.getLast());
            });
        }
        Await.until("they deadlock", () -> !Diagnostics.deadlocks().isEmpty());

        assertThat(Diagnostics.deadlocks()).singleElement().asString().contains("of 2 locks", "Account.deposit");
    }

    static void everyKind() throws Exception {
        tick();
        Consumer<Runnable> goroutine = work -> go(work::run);
        cross(new Object(), new Object(), goroutine);
        cross(new ReentrantLock(), new ReentrantLock(), goroutine);
        cross(new Mutex(), new Mutex(), goroutine);
        cross(new Object(), new Mutex(), goroutine);
        cross(
                new ReentrantReadWriteLock().writeLock(),
                new Object(),
                Thread.ofPlatform().daemon()::start);
        cross(new Mutex(), new ReentrantLock(), work -> go(() -> pinned(work)));
        Await.until("six cycles are found", () -> Diagnostics.deadlocks().size() == 6);
        timedCross(new Mutex(), new Mutex());
        timedCross(new ReentrantLock(), new ReentrantLock());
        Programs.awaitWaiting(16);

        assertThat(Diagnostics.deadlocks())
                .hasSize(6)
                .allSatisfy(report -> assertThat(report).contains("DeadlockTest.forwards", "DeadlockTest.backwards"))
                .anyMatch(report -> report.contains("waits for io.runnext.Mutex@"))
                .anyMatch(report -> report.contains("held by thread \"Thread-"));
        assertThat(Diagnostics.dump()).contains("deadlock: a cycle of 2 locks", ", pinned]");
    }

    static void cycleBesideATicker() throws InterruptedException {
        tick();
        cross(new Object(), new ReentrantLock(), Thread::startVirtualThread);
        sleepForEver();
    }

    static void allAsleep() throws InterruptedException {
        Channel<String> once = Channel.unbuffered();
        go(() -> {
            Go.select(once.onReceive(_ -> 1), Go.timeout(Duration.ofHours(1), () -> 2)); // leaves a spent timer
            Channel.unbuffered().send(1);
        });
        Programs.awaitWaiting(1);
        once.send("now");
        sleepForEver();
    }

    static void timerPending() throws InterruptedException {
        go(() -> Go.select(Go.timeout(Duration.ofHours(1), () -> 1)));
        sleepForEver();
    }

    static void socketPending() throws InterruptedException {
        go(() -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
        sleepForEver();
    }

    static void mainPolls() throws InterruptedException {
        go(DeadlockTest::sleepForEver);
        Go.sleep(Duration.ofHours(1));
    }

    static void simulating() throws Exception {
        go(DeadlockTest::sleepForEver);
        Simulation.run(1, () -> System.in.read());
    }

    static void fedByADaemon() throws InterruptedException {
        go(DeadlockTest::sleepForEver);
        Channel<String> feed = Channel.unbuffered();
        var _ = Executors.newScheduledThreadPool(1, Thread.ofPlatform().daemon().factory())
                .scheduleAtFixedRate(() -> feed.trySend("more"), 0, 500, TimeUnit.MILLISECONDS);
        while (true) feed.receive();
    }

    static void stockThreadWorks() throws InterruptedException {
        go(DeadlockTest::sleepForEver);
        Thread.startVirtualThread(() -> LockSupport.parkNanos(Long.MAX_VALUE / 2));
        sleepForEver();
    }

    private static void sleepForEver() throws InterruptedException {
        Channel.unbuffered().receive();
    }

    private static void tick() {
        go(() -> {
            while (true) Go.sleep(Duration.ofMillis(10));
        });
    }

    /** A stack walk is a native frame, so it pins. */
    private static void pinned(Runnable work) {
        StackWalker.getInstance().forEach(_ -> work.run());
    }

    private static void cross(Object one, Object other, Consumer<Runnable> starter) {
        var bothHold = new Phaser(2);
        go(() -> forwards(one, other, bothHold));
        starter.accept(() -> backwards(one, other, bothHold));
    }

    private static void forwards(Object one, Object other, Phaser bothHold) {
        holding(one, () -> {
            bothHold.arriveAndAwaitAdvance();
            holding(other, () -> {});
        });
    }

    private static void backwards(Object one, Object other, Phaser bothHold) {
        forwards(other, one, bothHold);
    }

    private static void timedCross(Lock one, Lock other) {
        var bothHold = new Phaser(2);
        go(() -> forwards(one, other, bothHold));
        go(() -> {
            other.lock();
            bothHold.arriveAndAwaitAdvance();
            assertThat(one.tryLock(1, TimeUnit.HOURS)).isFalse();
        });
    }

    private static void holding(Object lock, Runnable work) {
        if (lock instanceof Lock explicit) {
            explicit.lock();
            work.run();
            return;
        }
        synchronized (lock) {
            work.run();
        }
    }
}
