package io.runnext.bench.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.runnext.bench.workload.Sample;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunTest {
    private static Sample sample(boolean measured, double figure, long checksum) {
        return new Sample(measured, figure, figure, 2 * figure, checksum, false);
    }

    @Test
    void warmUpGivesTheColdFigureAndNothingElse() throws Exception {
        Run run =
                Run.of(List.of(sample(false, 900, 7), sample(false, 500, 7), sample(true, 40, 7), sample(true, 20, 7)));

        assertThat(run).isEqualTo(new Run(30, 30, 60, 900.0, 0.5, null, 7));
    }

    @Test
    void aChecksumThatChangesBetweenIterationsFails() {
        assertThatThrownBy(() -> Run.of(List.of(sample(false, 1, 7), sample(true, 1, 8))))
                .hasMessageContaining("checksum");
    }

    @Test
    void aStarvedIterationGivesNoFigure() {
        assertThatThrownBy(() -> Run.of(List.of(new Sample(true, 1, 1, 1, 7, true))))
                .isInstanceOfSatisfying(
                        NoResultException.class, e -> assertThat(e.outcome()).isEqualTo(Outcome.STARVED));
    }

    @Test
    void theMedianIgnoresAnOutlierAndTheSpreadShowsIt() {
        assertThat(Spread.of(List.of(50.0, 8.0, 10.0))).isEqualTo(new Spread(10, 8, 50));
        assertThat(Spread.of(List.of(50.0, 8.0, 10.0)).percent()).isEqualTo(210);
        assertThat(Spread.of(List.of(4.0, 1.0, 2.0, 9.0)).median()).isEqualTo(3);
    }
}
