package io.runnext.bench.run;

import static io.runnext.bench.plan.Side.GO;
import static io.runnext.bench.plan.Side.JDK;
import static io.runnext.bench.plan.Side.JOX;
import static io.runnext.bench.plan.Side.LIBRARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.bench.plan.Side;
import io.runnext.bench.plan.Size;
import io.runnext.bench.plan.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunnerTest {
    private final List<Side> started = new ArrayList<>();

    private static Row run(Workload workload, Runner.Measurer measurer) throws Exception {
        return new Runner(List.of(GO, JDK, JOX, LIBRARY), 2, Size.LARGE, Map.of("buffer", 7), measurer, _ -> {})
                .run(workload, 3);
    }

    private static Run withChecksum(long checksum) {
        return new Run(1, 1, 1, null, null, null, checksum);
    }

    @Test
    void theSidesThatCanRunAWorkloadTakeTurnsWithTheSameParameters() throws Exception {
        Row row = run(Workload.SELECT, (_, side, parameters) -> {
            started.add(side);
            assertThat(parameters.withoutTiming())
                    .isEqualTo(Map.of("items", 250_000, "channels", 4, "buffer", 7, "procs", 3));
            return withChecksum(1);
        });

        assertThat(started).containsExactly(GO, JOX, LIBRARY, LIBRARY, JOX, GO);
        assertThat(row.problems()).isEmpty();
    }

    @Test
    void oneRunWithAnotherChecksumFailsTheBenchmark() throws Exception {
        Row row = run(Workload.SPAWN, (_, side, _) -> {
            started.add(side);
            return withChecksum(started.size() == 4 ? 6 : 5);
        });

        assertThat(row.problems()).containsExactly("spawn: the checksums differ: [go=[5], jdk=[5], library=[5, 6]]");
    }

    @Test
    void aSideThatNeverWakesIsTriedOnceAndFailsTheBenchmarkOnlyIfItIsOurs() throws Exception {
        Row row = run(Workload.HOGS, (_, side, _) -> {
            started.add(side);
            if (side != GO) throw new NoResultException(Outcome.STARVED, "never woke");
            return withChecksum(1);
        });

        assertThat(started).containsExactly(GO, JDK, LIBRARY, GO);
        assertThat(row.problems()).containsExactly("hogs on library: never wakes");
    }
}
