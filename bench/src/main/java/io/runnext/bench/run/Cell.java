package io.runnext.bench.run;

import io.runnext.bench.plan.Side;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All runs of one side on one workload. It has figures only if every run finished. */
public record Cell(Side side, Outcome outcome, List<Run> runs) {
    /** One quantity over the runs that have it. */
    public Optional<Spread> spread(Function<Run, @Nullable Double> quantity) {
        List<Double> values =
                runs.stream().map(quantity).filter(Objects::nonNull).toList();
        return outcome != Outcome.FINISHED || values.isEmpty() ? Optional.empty() : Optional.of(Spread.of(values));
    }

    /** The median figure. */
    public Optional<Double> figure() {
        return spread(Run::figure).map(Spread::median);
    }
}
