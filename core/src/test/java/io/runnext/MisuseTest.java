package io.runnext;

import static io.runnext.Go.blocking;
import static io.runnext.Go.call;
import static io.runnext.Go.go;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.internal.jdk.Jdk;
import io.runnext.testkit.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

/** Each misuse gets an error that names its cause. */
class MisuseTest {
    private final Channel<String> channel = Channel.buffered(1);

    @Test
    void aClosedChannel() {
        channel.close();
        assertThatThrownBy(() -> channel.send("x")).hasMessage("send on closed channel");
        assertThatThrownBy(() -> channel.trySend("x")).hasMessage("send on closed channel");
        assertThatThrownBy(channel::receive).hasMessage("receive from closed channel");
        assertThatThrownBy(channel::close)
                .isInstanceOf(ChannelClosedException.class)
                .hasMessage("close of closed channel");
        assertThat(channel.tryClose()).isFalse();
    }

    @Test
    void aNumberOutOfRange() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Channel.buffered(-1))
                .withMessageContainingAll("capacity", "-1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> channel.drainTo(new ArrayList<>(), -1))
                .withMessageContainingAll("limit", "-1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Scheduler.builder().maxThreads(0))
                .withMessageContaining("maxThreads");
        for (int count : new int[] {0, -1, 4097}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Go.setMaxProcs(count))
                    .withMessage("maxProcs must be from 1 to 4096, not " + count);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Scheduler.builder().maxProcs(count))
                    .withMessageContaining("maxProcs");
        }
    }

    @Test
    void aNull() {
        assertThatNullPointerException()
                .isThrownBy(() -> channel.send(null))
                .withMessage("a channel cannot carry null");
        assertThatNullPointerException()
                .isThrownBy(() -> channel.offer(null))
                .withMessage("a channel cannot carry null");
        assertThatNullPointerException()
                .isThrownBy(() -> select(channel.onSend(null, () -> 1)))
                .withMessage("a channel cannot carry null");
        assertThatNullPointerException()
                .isThrownBy(() -> select(otherwise(() -> 1), null))
                .withMessage("case 1 of the select is null");
        assertThatNullPointerException()
                .isThrownBy(() -> channel.onReceive(null))
                .withMessage("handler");
        assertThatNullPointerException().isThrownBy(() -> channel.close(null)).withMessage("cause");
        assertThatNullPointerException().isThrownBy(() -> go(null)).withMessage("body");
        assertThatNullPointerException()
                .isThrownBy(() -> new WaitGroup().go(null))
                .withMessage("body");
        assertThatNullPointerException().isThrownBy(() -> call(null)).withMessage("action");
        assertThatNullPointerException().isThrownBy(() -> Go.run(null)).withMessage("action");
        assertThatNullPointerException().isThrownBy(() -> sleep(null)).withMessage("duration");
        assertThatNullPointerException()
                .isThrownBy(() -> new WaitGroup().await(null))
                .withMessage("timeout");
        assertThat(channel.isClosed()).isFalse();
        assertThat(channel.size()).isZero();
    }

    @Test
    void aSelectThatMakesNoSense() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select(List.of()))
                .withMessageContaining("no enabled case");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select(channel.onReceive(_ -> 1).when(false)))
                .withMessageContaining("no enabled case");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> select(otherwise(() -> 1), otherwise(() -> 2)))
                .withMessageContaining("more than one otherwise");
        assertThatIllegalStateException()
                .isThrownBy(() -> otherwise(() -> 1).orClosed(() -> 2))
                .withMessageContaining("send or receive case");
    }

    @Test
    void aClosedScheduler() {
        Scheduler scheduler = Goroutines.scheduler(1);
        scheduler.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> scheduler.go(() -> {}))
                .withMessage("the scheduler is closed");
        assertThatIllegalStateException()
                .isThrownBy(() -> scheduler.setMaxProcs(2))
                .withMessage("the scheduler is closed");
        assertThatThrownBy(() -> scheduler.executor().execute(() -> {}))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessage("the scheduler is closed");
    }

    @Test
    void aCloseThatCouldNeverFinish() throws Exception {
        assertThatIllegalStateException()
                .isThrownBy(Scheduler.getDefault()::close)
                .withMessageContaining("default scheduler");
        Goroutines.run(
                1,
                () -> assertThatIllegalStateException()
                        .isThrownBy(Scheduler.current()::close)
                        .withMessageContaining("its own scheduler"));
    }

    @Test
    void aViewCannotBeCastBackToItsChannel() {
        assertThat(channel.sendOnly()).isNotInstanceOf(ReceiveChannel.class);
        assertThat(channel.receiveOnly()).isNotInstanceOf(SendChannel.class);
    }

    @Test
    void theWrongJdk() {
        assertThat(Jdk.releaseProblem(26)).isEqualTo("runnext needs JDK 25, but this is JDK 26");
    }

    @Test
    void aMissingAddOpens() throws Exception {
        Jvm.check(Mode.STOCK, List.of(), MisuseTest.class, "useWithoutAccess");
    }

    static void useWithoutAccess() {
        List<Go.Body> firstUses = List.of(
                () -> go(() -> {}),
                () -> call(() -> 1),
                () -> Go.run(() -> {}),
                () -> blocking(() -> 1),
                () -> sleep(ofMillis(1)),
                () -> select(otherwise(() -> 1)),
                Go::gosched,
                Go::maxProcs,
                Go::goroutineCount,
                Channel::unbuffered,
                WaitGroup::new,
                Scheduler::getDefault,
                () -> Scheduler.builder().maxProcs(1).build());
        for (Go.Body use : firstUses) {
            assertThatIllegalStateException()
                    .isThrownBy(use::run)
                    .withMessageContaining("--add-opens java.base/java.lang=ALL-UNNAMED");
        }
    }

    @Test
    void aBadSetting() throws Exception {
        Jvm.check(Mode.LIBRARY, List.of(), MisuseTest.class, "useWithBadSettings");
    }

    static void useWithBadSettings() throws Exception {
        for (String setting :
                List.of("netpoll=maybe", "maxprocs=0", "maxprocs=two", "maxprocs=4097", "maxthreads=-1")) {
            String name = "runnext." + setting.substring(0, setting.indexOf('='));
            String value = setting.substring(setting.indexOf('=') + 1);
            System.setProperty(name, value);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> go(() -> {}))
                    .withMessageContainingAll(name, '"' + value + '"');
            System.clearProperty(name);
        }
        assertThat(call(() -> "mended")).isEqualTo("mended");
    }
}
