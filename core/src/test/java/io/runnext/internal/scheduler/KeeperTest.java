package io.runnext.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.internal.boot.Schedulers;
import io.runnext.internal.boot.Shutdown;
import io.runnext.internal.netpoll.NetPoller;
import io.runnext.internal.timer.Timer;
import io.runnext.testkit.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** While there is a keeper nobody else polls, so sockets depend on it alone. */
@EnabledOnOs(OS.LINUX)
class KeeperTest {
    @Test
    void aParkedKeeperMovesToAPollerThatOpensDuringASearch() throws Exception {
        SchedulerCore scheduler = Schedulers.create(1, 1);
        Thread first = scheduler.newThread(() -> {});
        first.start();
        first.join();
        Machine keeper = scheduler.machines.snapshot().getFirst();
        Await.until("the keeper parks with no time-out", () -> keeper.getState() == Thread.State.WAITING);

        scheduler.idle.addWake(); // the test is the searcher
        NetPoller poller = scheduler.network.open();
        scheduler.idle.stopSearching();

        assertThat(poller).isNotNull();
        Await.until("the keeper waits in the poller", () -> keeper.blockedIn == poller);
        Shutdown.run(scheduler, Timer.NEVER);
    }
}
