package io.runnext;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Simulated.class)
class OnceTest {
    private final Once once = new Once();
    private int runs;

    @Test
    void everyCallerWaitsForTheOneRun() throws Exception {
        Goroutines.inParallel(5, _ -> {
            once.run(this::countSlowly);
            assertThat(runs).isOne();
        });
    }

    @Test
    void aFailedRunCountsAsDone() throws Exception {
        assertThatThrownBy(() -> once.run(this::fail)).isInstanceOf(IOException.class);
        once.run(this::fail);
        assertThat(runs).isOne();
    }

    @Test
    void aValueIsComputedOnce() throws Exception {
        Supplier<Integer> value = Once.value(this::countSlowly);
        Goroutines.inParallel(5, _ -> assertThat(value.get()).isOne());
    }

    @Test
    void aValueRepeatsItsFailure() {
        Supplier<Integer> value = Once.value(this::fail);
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(value::get)
                    .isInstanceOf(CompletionException.class)
                    .hasRootCauseMessage("run 1");
        }
    }

    @Test
    void useFromWithinItsOwnWorkIsRefused() {
        assertThatThrownBy(() -> once.run(() -> once.run(() -> {}))).hasMessageContaining("its own work");
    }

    private int countSlowly() throws InterruptedException {
        Go.sleep(ofSeconds(1));
        return ++runs;
    }

    private int fail() throws IOException {
        throw new IOException("run " + ++runs);
    }
}
