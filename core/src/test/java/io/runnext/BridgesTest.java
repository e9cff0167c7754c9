package io.runnext;

import static io.runnext.Go.afterFunc;
import static io.runnext.Go.async;
import static io.runnext.Go.go;
import static io.runnext.Go.onComplete;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.select;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Simulated.class)
class BridgesTest {
    private final IOException failure = new IOException("broken");

    @Test
    void aGoroutinesOutcomeCompletesItsFuture() throws Exception {
        assertThat(async(() -> 20).thenApply(half -> 2 * half).get()).isEqualTo(40);
        assertThatThrownBy(async(this::fail)::get).hasCause(failure);
    }

    @Test
    void cancellingTheFutureInterruptsTheGoroutine() throws Exception {
        Channel<Integer> channel = Channel.unbuffered();
        CompletableFuture<Integer> future = async(channel::receive);
        Simulation.awaitIdle();
        assertThat(future.cancel(true)).isTrue();
        Simulation.awaitIdle();
        assertThat(channel.trySend(1)).isFalse();
    }

    @Test
    void anyFutureIsASelectCase() throws Exception {
        var stage = new CompletableFuture<String>();
        var task = new FutureTask<>(() -> "task");
        afterFunc(ofSeconds(1), task::run);
        afterFunc(ofSeconds(2), () -> stage.complete(null));
        String first = select(onComplete(stage, _ -> "stage"), onComplete(task, value -> value));
        String second = select(onComplete(stage, value -> "stage " + value));
        assertThat(List.of(first, second)).containsExactly("task", "stage null");
    }

    @Test
    void aFuturesFailureGoesToItsHandlerOrIsThrown() throws Exception {
        CompletableFuture<String> failed = async(this::fail);
        var cancelled = new CompletableFuture<String>();
        cancelled.cancel(false);
        String handled = select(onComplete(failed, value -> value, Throwable::getMessage));
        assertThat(handled).isEqualTo("broken");
        assertThatThrownBy(() -> select(onComplete(failed, value -> value)))
                .isInstanceOf(CompletionException.class)
                .hasCause(failure);
        assertThatThrownBy(() -> select(onComplete(cancelled, value -> value)))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void aLoopOfSelectsLeavesOneListenerOnTheFuture() throws Exception {
        var pending = new CompletableFuture<String>();
        for (int i = 0; i < 100; i++) select(onComplete(pending, value -> value), otherwise(() -> "not yet"));
        assertThat(pending.getNumberOfDependents()).isOne();
    }

    @Test
    void aStreamTakesOnlyWhatItNeedsAndReportsAFailedChannel() {
        Channel<Integer> numbers = Channel.unbuffered();
        go(() -> {
            for (int i = 0; i < 5; i++) numbers.send(i);
            numbers.close(failure);
        });
        assertThat(numbers.stream().limit(2).toList()).containsExactly(0, 1);
        assertThat(numbers.stream().findFirst()).contains(2);
        assertThatThrownBy(numbers.stream()::toList).hasCause(failure);
    }

    @Test
    void selectTakesAListBuiltAtRunTime() throws Exception {
        List<Channel<Integer>> channels =
                Stream.generate(Channel::<Integer>unbuffered).limit(100).toList();
        go(() -> channels.get(77).send(7));
        int index = select(channels.stream()
                .map(channel -> channel.onReceive(_ -> channels.indexOf(channel)))
                .toList());
        assertThat(index).isEqualTo(77);
    }

    private String fail() throws IOException {
        throw failure;
    }
}
