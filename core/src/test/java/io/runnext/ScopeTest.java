package io.runnext;

import static io.runnext.Go.clock;
import static io.runnext.Go.onComplete;
import static io.runnext.Go.otherwise;
import static io.runnext.Go.select;
import static io.runnext.Go.sleep;
import static io.runnext.Go.uninterruptibly;
import static io.runnext.Simulated.START;
import static io.runnext.Simulated.elapsed;
import static io.runnext.Simulated.sleepForEver;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Simulated.class)
class ScopeTest {
    private static final ScopedValue<String> USER = ScopedValue.newInstance();

    private final IOException failure = new IOException("first");
    private final List<String> log = new ArrayList<>();
    private int active;
    private int mostActive;

    @Test
    void joinWaitsForAllAndFuturesHoldTheResults() throws Exception {
        try (Scope scope = Scope.open()) {
            Future<String> slow = scope.fork(answerAfter(3, "slow"));
            Future<String> none = scope.fork(() -> null);
            assertThatThrownBy(() -> slow.get(1, SECONDS)).isInstanceOf(TimeoutException.class);
            scope.join();
            assertThat(slow.resultNow()).isEqualTo("slow");
            assertThat(none.get()).isNull();
            assertThat(elapsed()).hasSeconds(3);
        }
    }

    @Test
    void theFirstFailureCancelsSiblingsAndIsThrownWithLaterOnesSuppressed() {
        var later = new IllegalStateException("later");
        try (Scope scope = Scope.open()) {
            Future<String> sibling = scope.fork(answerAfter(60, "never"));
            scope.go(() -> failWhenCancelled(later));
            scope.go(() -> Channel.never().forEach(_ -> {}));
            scope.go(() -> failAfter(1));
            assertThatThrownBy(scope::join).isSameAs(failure);
            assertThat(failure.getSuppressed()).containsExactly(later);
            assertThat(sibling.state()).isEqualTo(Future.State.CANCELLED);
            assertThat(scope.cause()).containsSame(failure);
            assertThat(elapsed()).hasSeconds(1);
        }
    }

    @Test
    void aScopeThatCarriesOnLetsSiblingsFinishAndStillReportsTheFailure() {
        try (Scope scope = Scope.builder().carryOn().open()) {
            Future<String> sibling = scope.fork(answerAfter(5, "done"));
            scope.go(() -> failAfter(1));
            assertThatThrownBy(scope::join).isSameAs(failure);
            assertThat(sibling.resultNow()).isEqualTo("done");
            assertThat(scope.isCancelled()).isFalse();
        }
    }

    @Test
    void closeCancelsAndWaitsEvenWhenInterrupted() throws Exception {
        try (Scope scope = Scope.open()) {
            scope.go(this::cleanUpSlowlyWhenCancelled);
            Thread.currentThread().interrupt();
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(log).containsExactly("cleaned");
    }

    @Test
    void closeThrowsOnlyAFailureThatNobodyWasGiven() throws Exception {
        Scope unseen = Scope.open();
        unseen.go(() -> failWhenCancelled(failure));
        assertThatThrownBy(unseen::close)
                .isInstanceOf(CompletionException.class)
                .hasCause(failure);
        unseen.close();

        try (Scope seen = Scope.open()) {
            Future<?> future = seen.fork(() -> failAfter(1));
            assertThatThrownBy(future::get)
                    .isInstanceOf(ExecutionException.class)
                    .hasCause(failure);
        }
    }

    @Test
    void closeAlsoWaitsForANestedScopeThatWasLeftOpen() throws Exception {
        try (Scope scope = Scope.open()) {
            scope.go(() -> Scope.open().go(this::cleanUpSlowlyWhenCancelled));
            scope.join();
        }
        assertThat(log).containsExactly("cleaned");
    }

    @Test
    void theFirstCauseReachesEveryDescendantAndNoAncestor() throws Exception {
        try (Scope root = Scope.open();
                Scope middle = Scope.open()) {
            middle.go(() -> {
                try (Scope leaf = Scope.open()) {
                    leaf.go(Simulated::sleepForEver);
                    try {
                        leaf.join();
                    } finally {
                        log.add(leaf.cause().orElseThrow().getMessage());
                    }
                }
            });
            middle.cancel(failure);
            middle.cancel(new IOException("second"));
            assertThatThrownBy(middle::join).isSameAs(failure).hasNoSuppressedExceptions();
            assertThat(root.isCancelled()).isFalse();
        }
        assertThat(log).containsExactly("first");
    }

    @Test
    void workInACancelledScopeStartsInterrupted() {
        try (Scope outer = Scope.open()) {
            outer.cancel();
            try (Scope inner = Scope.open()) {
                inner.go(() -> log.add("interrupted " + Thread.interrupted()));
                assertThatThrownBy(inner::join).isInstanceOf(CancellationException.class);
            }
        }
        assertThat(log).containsExactly("interrupted true");
    }

    @Test
    void theEarlierDeadlineWins() {
        try (Scope outer = Scope.withTimeout(ofSeconds(5));
                Scope longer = Scope.withTimeout(ChronoUnit.FOREVER.getDuration());
                Scope shorter = Scope.withDeadline(clock().instant().plusSeconds(2))) {
            assertThat(longer.deadline()).contains(START.plusSeconds(5)).isEqualTo(outer.deadline());
            longer.go(Simulated::sleepForEver);
            shorter.go(Simulated::sleepForEver);
            assertThatThrownBy(shorter::join).isInstanceOf(TimeoutException.class);
            assertThat(elapsed()).hasSeconds(2);
            assertThatThrownBy(longer::join).isInstanceOf(TimeoutException.class);
            assertThat(elapsed()).hasSeconds(5);
        }
    }

    @Test
    void aDeadlineFailsOnlyWorkThatItCutShort() throws Exception {
        try (Scope scope = Scope.withTimeout(ofSeconds(2))) {
            scope.go(() -> sleep(ofSeconds(1)));
            sleep(ofSeconds(3));
            scope.join();
            assertThat(scope.cause()).containsInstanceOf(TimeoutException.class);
        }
        try (Scope expired = Scope.withTimeout(ZERO)) {
            assertThat(expired.isCancelled()).isTrue();
        }
    }

    @Test
    void aDetachedScopeKeepsOnlyTheValues() throws Exception {
        try (Scope outer = Scope.withTimeout(ofSeconds(1))) {
            outer.cancel();
            String user = ScopedValue.where(USER, "ada").call(() -> {
                try (Scope detached = Scope.builder().detached().open()) {
                    assertThat(detached.deadline()).isEmpty();
                    return detached.fork(() -> answerAfter(5, USER.get()).call())
                            .get();
                }
            });
            assertThat(user).isEqualTo("ada");
            assertThat(Scope.current()).containsSame(outer);
        }
        assertThat(Scope.current()).isEmpty();
    }

    @Test
    void childrenSeeTheOpenersScopedValuesAndLaterGoroutinesDoNot() throws Exception {
        try (Scope scope = ScopedValue.where(USER, "opener").call(Scope::open)) {
            Future<String> seen = ScopedValue.where(USER, "forker").call(() -> scope.fork(USER::get));
            assertThat(seen.get()).isEqualTo("opener");
            assertThat(scope.fork(() -> Scope.current().orElseThrow()).get()).isSameAs(scope);
        }
        assertThat(Go.call(USER::isBound)).isFalse();
    }

    @Test
    void cancellationAndForksAreSelectCases() throws Exception {
        try (Scope scope = Scope.withTimeout(ofSeconds(2))) {
            Future<String> answer = scope.fork(answerAfter(1, "answer"));
            Case<String, RuntimeException> cancelled =
                    scope.onCancel(cause -> cause.getClass().getSimpleName());
            assertThat(select(cancelled, otherwise(() -> "live"))).isEqualTo("live");
            assertThat(select(cancelled, onComplete(answer, value -> value))).isEqualTo("answer");
            assertThat(select(cancelled)).isEqualTo("TimeoutException");
        }
    }

    @Test
    void cancellingAFutureStopsThatGoroutineAlone() throws Exception {
        try (Scope scope = Scope.open()) {
            Future<String> dropped = scope.fork(answerAfter(60, "dropped"));
            Future<String> kept = scope.fork(answerAfter(1, "kept"));
            assertThat(dropped.cancel(true)).isTrue();
            assertThatThrownBy(dropped::get).isInstanceOf(CancellationException.class);
            scope.join();
            assertThat(kept.cancel(true)).isFalse();
            assertThat(kept.get()).isEqualTo("kept");
            assertThat(elapsed()).hasSeconds(1);
        }
    }

    @Test
    void theSubmitterWaitsAtTheLimit() throws Exception {
        try (Scope scope = Scope.withLimit(2)) {
            for (int i = 0; i < 6; i++) scope.go(this::workForASecond);
            assertThat(elapsed()).hasSeconds(2);
            assertThat(scope.tryGo(this::workForASecond)).isFalse();
            scope.join();
            assertThat(scope.tryGo(this::workForASecond)).isTrue();
        }
        assertThat(mostActive).isEqualTo(2);
    }

    @Test
    void aProducerInsideTheScopeWaitsAtTheLimitToo() throws Exception {
        try (Scope scope = Scope.withLimit(3)) {
            Future<Duration> submitted = scope.fork(() -> {
                for (int i = 0; i < 6; i++) scope.go(this::workForASecond);
                return elapsed();
            });
            scope.join();
            assertThat(submitted.get()).hasSeconds(2);
        }
    }

    @Test
    void recursiveWorkKeepsToTheLimitWithoutDeadlock() throws Exception {
        try (Scope scope = Scope.withLimit(3)) {
            scope.go(() -> branch(scope, 3));
            scope.join();
        }
        assertThat(log).hasSize(1 + 4 + 16 + 64);
        assertThat(mostActive).isEqualTo(3);
    }

    @Test
    void anInterruptedSubmitterStartsNothing() throws Exception {
        try (Scope scope = Scope.withLimit(1)) {
            scope.go(this::workForASecond);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> scope.go(() -> log.add("ran"))).isInstanceOf(UncheckedInterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
            scope.join();
        }
        assertThat(log).isEmpty();
    }

    @Test
    void uninterruptiblyDefersCancellationUntilItReturns() throws Exception {
        try (Scope scope = Scope.withTimeout(ofSeconds(1))) {
            scope.go(() -> {
                uninterruptibly(() -> {
                    uninterruptibly(() -> sleep(ofSeconds(2)));
                    try (Scope inner = Scope.open()) {
                        log.add(inner.fork(answerAfter(1, "flushed")).get());
                    }
                });
                log.add("interrupted " + Thread.interrupted());
            });
            assertThatThrownBy(scope::join).isInstanceOf(TimeoutException.class);
        }
        assertThat(log).containsExactly("flushed", "interrupted true");
    }

    @Test
    void misuseIsNamed() throws Exception {
        Scope scope = Scope.open();
        scope.go(() -> {
            assertThatThrownBy(scope::join).hasMessage("a goroutine cannot join its own scope");
            assertThatThrownBy(scope::close).hasMessage("a goroutine cannot close its own scope");
        });
        scope.join();
        scope.close();
        assertThatThrownBy(() -> scope.go(() -> {})).hasMessage("the scope is closed");
        assertThatThrownBy(() -> Scope.withLimit(0)).hasMessageContaining("1 or more");
    }

    private static Callable<String> answerAfter(int seconds, String answer) {
        return () -> {
            sleep(ofSeconds(seconds));
            return answer;
        };
    }

    private Object failAfter(int seconds) throws Exception {
        sleep(ofSeconds(seconds));
        throw failure;
    }

    private static void failWhenCancelled(Exception thrown) throws Exception {
        assertThatThrownBy(Simulated::sleepForEver).isInstanceOf(InterruptedException.class);
        throw thrown;
    }

    private void cleanUpSlowlyWhenCancelled() throws InterruptedException {
        try {
            sleepForEver();
        } finally {
            sleep(ofSeconds(1));
            log.add("cleaned");
        }
    }

    private void workForASecond() throws InterruptedException {
        active++;
        mostActive = Math.max(mostActive, active);
        sleep(ofSeconds(1));
        active--;
    }

    private void branch(Scope scope, int depth) throws InterruptedException {
        workForASecond();
        log.add("node");
        for (int i = 0; depth > 0 && i < 4; i++) scope.go(() -> branch(scope, depth - 1));
    }
}
