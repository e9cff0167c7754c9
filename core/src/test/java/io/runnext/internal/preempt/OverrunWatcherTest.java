package io.runnext.internal.preempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Await;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OverrunWatcherTest {
    private final Rig rig = new Rig();
    private final AtomicBoolean stop = new AtomicBoolean();

    @AfterEach
    void stopLoops() {
        stop.set(true);
    }

    @Test
    void reachesARunningLoopBelowOneThatNeverComesRoundAndDisarmsAfterwards() throws Exception {
        Class<?> loops = rig.load(Rig.bytesOf(Loops.class));
        Callable<?> serve = () -> loops.getMethod("serve", AtomicBoolean.class).invoke(null, stop);
        Thread hog = Thread.startVirtualThread(new FutureTask<>(serve));
        var turns = loops.getField("turns");
        while (turns.getInt(null) >= 0 && turns.getInt(null) < 100_000_000) Thread.sleep(1); // until it is compiled
        var asked = new AtomicBoolean(true);
        rig.onPoll = () -> asked.getAndSet(false);

        start(thread -> rig.sites.on(thread.getStackTrace())).add(hog, asked::get);

        Await.until("the loop yields", () -> !asked.get());
        for (String method : List.of("serve", "spin")) {
            Site site = rig.sitesOf(loops.getName(), method).getFirst();
            Await.until(method + " is disarmed", () -> !site.isArmed());
        }
        assertThat(hog.isAlive()).isTrue();
    }

    @Test
    void loopThatARunEntersLaterIsArmed() throws Exception {
        var site = new Site(0);
        var stack = new AtomicReference<List<Site>>(List.of());
        start(_ -> stack.getAndSet(List.of(site))).add(Thread.currentThread(), () -> !stop.get());
        Await.until("the site is armed", site::isArmed);
    }

    @Test
    void slowSampleDoesNotHoldUpOtherRuns() throws Exception {
        var site = new Site(0);
        var slow = new Thread(() -> {});
        var slowSample = new CompletableFuture<List<Site>>();
        OverrunWatcher watcher = start(thread -> thread.equals(slow) ? slowSample.join() : List.of(site));
        watcher.add(slow, () -> !stop.get());
        Await.until("the slow sample has begun", () -> slowSample.getNumberOfDependents() > 0);

        watcher.add(Thread.currentThread(), () -> !stop.get());

        Await.until("the other run's site is armed", site::isArmed);
        slowSample.complete(List.of());
    }

    @Test
    void sampleOfARunThatHasEndedArmsNothing() throws Exception {
        var stale = new Site(0);
        var continues = new AtomicBoolean(true);
        var dropped = new CompletableFuture<Thread>();
        OverrunWatcher watcher = start(_ -> {
            continues.set(false);
            return List.of(stale);
        });
        watcher.add(Thread.currentThread(), () -> {
            if (continues.get()) return true;
            dropped.complete(Thread.currentThread());
            return false;
        });

        Thread watching = dropped.get();
        Await.until("the watcher sleeps with no time-out", () -> {
            assertThat(stale.isArmed()).isFalse();
            return watching.getState() == Thread.State.WAITING;
        });
    }

    private static OverrunWatcher start(Function<Thread, List<Site>> sampler) {
        var watcher = new OverrunWatcher(sampler);
        watcher.start();
        return watcher;
    }
}
