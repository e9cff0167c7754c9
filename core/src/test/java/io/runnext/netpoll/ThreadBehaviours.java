package io.runnext.netpoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.testkit.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The {@code Thread} API, parking and monitors. */
final class ThreadBehaviours extends Behaviours {
    private static final Duration LONG = Duration.ofHours(1);

    private final Object monitor = new Object();
    private int turn; // guarded by monitor

    @Behaviour
    void aThreadGoesThroughEachState() throws Exception {
        var first = new CountDownLatch(1);
        var second = new CountDownLatch(1);
        var stateWhileRunning = new CompletableFuture<Thread.State>();
        Task.Action life = () -> {
            first.await();
            assertThat(second.await(1, TimeUnit.HOURS)).isTrue();
            synchronized (monitor) {
                stateWhileRunning.complete(Thread.currentThread().getState());
            }
        };
        assertThat(threads.newThread(() -> {}).getState()).isEqualTo(Thread.State.NEW);
        Thread thread = start(life.callable()).thread();
        synchronized (monitor) {
            awaitState(thread, Thread.State.WAITING);
            first.countDown();
            awaitState(thread, Thread.State.TIMED_WAITING);
            second.countDown();
            awaitState(thread, Thread.State.BLOCKED);
        }
        thread.join();
        assertThat(stateWhileRunning).isCompletedWithValue(Thread.State.RUNNABLE);
        assertThat(thread.getState()).isEqualTo(Thread.State.TERMINATED);
        assertThatThrownBy(thread::start).isInstanceOf(IllegalThreadStateException.class);
    }

    @Behaviour
    void aJoinTimesOutOrIsInterruptedOrSeesTheEnd() throws Exception {
        Thread sleeper = waitingDo(() -> Thread.sleep(LONG)).thread();
        assertTakesItsTime(
                () -> assertThat(sleeper.join(Duration.ofMillis(BRIEF_MILLIS))).isFalse());
        assertInterruptClearsFlag(sleeper::join);

        var joiners = List.of(waiting(() -> sleeper.join(LONG)), waiting(() -> sleeper.join(LONG)));
        sleeper.interrupt();
        assertThat(joiners).map(Task::join).containsOnly(true);
    }

    @Behaviour
    void aSleepLastsItsTimeDespiteAPermit() throws Exception {
        LockSupport.unpark(Thread.currentThread());
        assertTakesItsTime(() -> Thread.sleep(BRIEF_MILLIS));
    }

    @Behaviour
    void aShortSleepEndsBehindAnEndlessOne() throws Exception {
        Task<Void> endless = waitingDo(() -> Thread.sleep(Long.MAX_VALUE));
        assertTakesItsTime(() -> Thread.sleep(BRIEF_MILLIS));
        assertEndedBy(endless.thread()::interrupt, endless::join, InterruptedException.class);
    }

    @Behaviour
    void anInterruptEndsASleepWhetherItComesBeforeOrDuringIt() throws Exception {
        assertInterruptClearsFlag(() -> Thread.sleep(LONG));
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> Thread.sleep(LONG)).isInstanceOf(InterruptedException.class);
    }

    @Behaviour
    void anInterruptEndsAParkAndReachesNoOtherThread() throws Exception {
        Task<Boolean> parked = waiting(() -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
            return true;
        });
        parked.thread().interrupt();
        parked.join();
        assertThat(start(Thread::interrupted).join()).isFalse();
        assertThat(Thread.interrupted()).isFalse();
    }

    @Behaviour
    void aWaitingThreadShowsItsOwnStack() throws Exception {
        try (var connection = Connection.ofSockets()) {
            Thread reader = waiting(connection::read).thread();
            assertThat(reader.getStackTrace())
                    .extracting(StackTraceElement::getMethodName)
                    .containsSubsequence("park", "implRead", "read", "run");
        }
    }

    @Behaviour
    @SuppressWarnings("ThreadPriorityCheck") // yielding keeps the thread moving between a queue and a carrier
    void askingForARunnableThreadsStackNeitherLosesItNorRunsItTwice() throws Exception {
        Task<Integer> counter = start(() -> {
            int count = 0;
            for (; count < 500; count++) Thread.yield();
            return count;
        });
        while (counter.thread().isAlive()) {
            assertThat(counter.thread().getStackTrace()).isNotNull();
            Thread.yield();
        }
        assertThat(counter.join()).isEqualTo(500);
    }

    @Behaviour
    void anUncaughtExceptionGoesToTheThreadsHandler() throws Exception {
        var caught = new CompletableFuture<Throwable>();
        var failure = new IllegalStateException();
        Thread thread = threads.newThread(() -> {
            throw failure;
        });
        thread.setUncaughtExceptionHandler((_, thrown) -> caught.complete(thrown));
        thread.start();
        assertThat(caught.get()).isSameAs(failure);
    }

    @Behaviour
    void aChildGetsInheritableLocalsOnly() throws Exception {
        var inheritable = new InheritableThreadLocal<String>();
        var own = new ThreadLocal<String>();
        inheritable.set("shared");
        own.set("private");
        assertThat(start(() -> inheritable.get() + " " + own.get()).join()).isEqualTo("shared null");
        assertThat(own.get()).isEqualTo("private");
    }

    @Behaviour
    void aMonitorExcludesOthersWhileItsOwnerSleeps() throws Exception {
        onEachOfFour(_ -> {
            synchronized (monitor) {
                int seen = turn;
                Thread.sleep(Duration.ofNanos(1000));
                turn = seen + 1;
            }
        });
    }

    @Behaviour
    void threadsTakeTurnsByWaitAndNotify() throws Exception {
        onEachOfFour(player -> {
            synchronized (monitor) {
                while (turn % 4 != player) monitor.wait(player % 2 == 0 ? 0 : 1); // half of them race with time-outs
                turn++;
                monitor.notifyAll();
            }
        });
    }

    @Behaviour
    @SuppressWarnings("WaitNotInLoop") // the single wait is what is under test
    void aWaitTimesOutOrIsInterruptedAndThenOwnsTheMonitor() throws Exception {
        synchronized (monitor) {
            assertTakesItsTime(() -> monitor.wait(BRIEF_MILLIS));
        }
        assertInterruptClearsFlag(() -> {
            synchronized (monitor) {
                try {
                    monitor.wait();
                } finally {
                    assertThat(Thread.holdsLock(monitor)).isTrue();
                }
            }
        });
    }

    private interface Move {
        void make(int player) throws InterruptedException;
    }

    /** Has four threads make a hundred moves each, and checks that every move counted. */
    private void onEachOfFour(Move move) throws Exception {
        List<Task<Integer>> players = new ArrayList<>();
        for (int player : List.of(0, 1, 2, 3)) {
            players.add(start(() -> {
                for (int round = 0; round < 100; round++) move.make(player);
                return player;
            }));
        }
        for (Task<Integer> player : players) player.join();
        synchronized (monitor) {
            assertThat(turn).isEqualTo(400);
        }
    }

    private void assertInterruptClearsFlag(Task.Action wait) throws Exception {
        Task<Boolean> task = waiting(() -> {
            assertThatThrownBy(wait::run).isInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });
        task.thread().interrupt();
        assertThat(task.join()).as("interrupt flag").isFalse();
    }

    private static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        Await.until(state.name(), () -> thread.getState() == state);
    }
}
