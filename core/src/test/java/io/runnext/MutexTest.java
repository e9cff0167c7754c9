package io.runnext;

import static io.runnext.Go.go;
import static io.runnext.Go.gosched;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.testkit.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

// The tests lock, unlock and wait in orders that ordinary code should not.
@SuppressWarnings({"LockNotBeforeTry", "WaitNotInLoop"})
class MutexTest {
    private final Mutex mutex = new Mutex();
    private final Condition condition = mutex.newCondition();
    private long guarded;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16})
    void excludesGoroutinesAndPlatformThreadsEvenWhenWaitsTimeOut(int procs) throws Exception {
        var entries = new AtomicInteger();
        Go.Body contender = () -> {
            for (int i = 0; i < 5_000; i++) {
                if (i % 3 != 0) mutex.lock();
                else if (!mutex.tryLock(i % 50, MICROSECONDS)) continue;
                long before = guarded;
                if (i % 64 == 0) gosched();
                guarded = before + 1;
                entries.incrementAndGet();
                mutex.unlock();
            }
        };
        try (Scheduler scheduler = Scheduler.builder().maxProcs(procs).build()) {
            for (int i = 0; i < 20; i++) scheduler.go(contender);
            contender.run();
        }
        assertThat(guarded).isEqualTo(entries.get()).isGreaterThan(21 * 3_000);
        assertThat(mutex.isLocked()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16})
    void aWaiterWinsAgainstAHolderThatRelocksAtOnce(int procs) {
        var done = new AtomicBoolean();
        try (Scheduler scheduler = Scheduler.builder().maxProcs(procs).build()) {
            scheduler.go(() -> {
                while (!done.get()) {
                    mutex.lock();
                    Thread.sleep(0, 100_000);
                    mutex.unlock();
                }
            });
            scheduler.go(() -> {
                for (int i = 0; i < 10; i++) {
                    Thread.sleep(1);
                    mutex.lock();
                    guarded++;
                    mutex.unlock();
                }
                done.set(true);
            });
        }
        assertThat(guarded).isEqualTo(10);
    }

    @Test
    void hasNoOwnerAndIsNotReentrant() throws Exception {
        mutex.lock();
        assertThat(mutex.tryLock()).isFalse();
        assertThat(mutex.tryLock(1, MILLISECONDS)).isFalse();
        Go.run(mutex::unlock);
        assertThat(mutex.tryLock()).isTrue();
    }

    @Test
    void unlockingOrWaitingOnAFreeMutexThrowsAndLeavesItUsable() {
        assertThatThrownBy(mutex::unlock)
                .isInstanceOf(IllegalMonitorStateException.class)
                .hasMessage("unlock of unlocked mutex");
        assertThatThrownBy(condition::await).isInstanceOf(IllegalMonitorStateException.class);
        assertThat(mutex.tryLock()).isTrue();
    }

    @Test
    void anInterruptEndsLockInterruptiblyButNotLock() throws Exception {
        mutex.lock();
        var gaveUp = new CompletableFuture<Boolean>();
        var keptFlag = new CompletableFuture<Boolean>();
        Thread impatient = startWaiting(() -> {
            assertThatThrownBy(mutex::lockInterruptibly).isInstanceOf(InterruptedException.class);
            gaveUp.complete(true);
        });
        Thread patient = startWaiting(() -> {
            mutex.lock();
            keptFlag.complete(Thread.interrupted());
        });
        impatient.interrupt();
        patient.interrupt();
        assertThat(gaveUp.get()).isTrue();
        assertThat(keptFlag).isNotDone();
        mutex.unlock();
        assertThat(keptFlag.get()).isTrue();
    }

    @Test
    void signalWakesTheOldestAndSignalAllOnlyThosePresent() throws Exception {
        Channel<Integer> woken = Channel.buffered(10);
        for (int i = 0; i < 4; i++) startWaiting(waiter(i, woken));
        condition.signal();
        assertThat(woken.receive()).isEqualTo(0);
        condition.signal();
        assertThat(woken.receive()).isEqualTo(1);
        condition.signalAll();
        assertThat(List.of(woken.receive(), woken.receive())).containsExactlyInAnyOrder(2, 3);
        startWaiting(waiter(4, woken));
        assertThat(woken.tryReceive()).isNull();
        condition.signalAll();
        assertThat(woken.receive()).isEqualTo(4);
    }

    @Test
    void aSignalIsNotRememberedAndATimedWaitEndsWithTheLock() throws Exception {
        condition.signal();
        mutex.lock();
        assertThat(Go.call(() -> condition.await(2, MILLISECONDS))).isFalse();
        assertThat(condition.awaitNanos(1_000)).isNotPositive();
        assertThat(mutex.isLocked()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16})
    void noSignalIsLostBetweenUnlockingAndWaiting(int procs) {
        List<Integer> turns = new ArrayList<>();
        try (Scheduler scheduler = Scheduler.builder().maxProcs(procs).build()) {
            for (int player = 0; player < 3; player++) {
                int self = player;
                scheduler.go(() -> {
                    for (int i = 0; i < 5_000; i++) {
                        mutex.lock();
                        while (turns.size() % 3 != self) condition.await();
                        turns.add(self);
                        condition.signalAll();
                        mutex.unlock();
                    }
                });
            }
        }
        assertThat(turns).hasSize(15_000);
    }

    private Go.Body waiter(int number, Channel<Integer> woken) {
        return () -> {
            mutex.lock();
            condition.await();
            mutex.unlock();
            woken.send(number);
        };
    }

    /** Returns the goroutine's thread once it has parked. */
    private static Thread startWaiting(Go.Body body) throws Exception {
        var thread = new CompletableFuture<Thread>();
        go(() -> {
            thread.complete(Thread.currentThread());
            body.run();
        });
        Thread started = thread.get();
        Await.until("it waits", () -> started.getState() == Thread.State.WAITING);
        return started;
    }
}
