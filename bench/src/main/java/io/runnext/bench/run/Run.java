package io.runnext.bench.run;

import io.runnext.bench.workload.Sample;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one process measured.
 *
 * @param figure the result, in the workload's unit
 * @param wall nanoseconds of wall time for each operation
 * @param cpu nanoseconds of CPU time for each operation
 * @param cold the figure of the process's first iteration; null for a service
 * @param drift the later half of the measured iterations over the earlier half; well under 1 if it was not warm
 * @param p99Millis a service's latency
 * @param checksum what every iteration computed
 */
public record Run(
        double figure,
        double wall,
        double cpu,
        @Nullable Double cold,
        @Nullable Double drift,
        @Nullable Double p99Millis,
        long checksum) {

    /** Takes means over the measured iterations, because a median would leave out the ones that collect garbage. */
    static Run of(List<Sample> samples) throws NoResultException {
        if (samples.stream().anyMatch(Sample::starved)) throw new NoResultException(Outcome.STARVED, "never woke");
        List<Sample> measured = samples.stream().filter(Sample::measured).toList();
        if (measured.isEmpty()) throw new NoResultException(Outcome.FAILED, "measured no iteration");
        long checksum = samples.getFirst().checksum();
        if (samples.stream().anyMatch(sample -> sample.checksum() != checksum)) {
            throw new NoResultException(Outcome.FAILED, "its checksum changed between iterations");
        }
        return new Run(
                mean(measured, Sample::figure),
                mean(measured, Sample::wall),
                mean(measured, Sample::cpu),
                samples.getFirst().figure(),
                drift(measured),
                null,
                checksum);
    }

    private static @Nullable Double drift(List<Sample> measured) {
        int half = measured.size() / 2;
        if (half == 0) return null;
        return mean(measured.subList(half, measured.size()), Sample::wall)
                / mean(measured.subList(0, half), Sample::wall);
    }

    private static double mean(List<Sample> samples, ToDoubleFunction<Sample> value) {
        return samples.stream().mapToDouble(value).average().orElseThrow();
    }
}
