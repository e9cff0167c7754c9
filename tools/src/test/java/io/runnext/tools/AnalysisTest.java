package io.runnext.tools;

import static io.runnext.tools.Traces.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.runnext.tools.report.Page;
import io.runnext.tools.report.Report;
import io.runnext.tools.trace.TraceFormatException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AnalysisTest {
    private final byte[] trace = Traces.hogAndWaiter("hog");
    private final Report report = Traces.report(trace);

    AnalysisTest() throws IOException {}

    private static long millis(long nanos) {
        return Math.round((double) nanos / MILLISECOND);
    }

    @Test
    void theHogIsChargedForItsTimeWithAndWithoutAProcessor() {
        Report.Hog hog = report.hogs().getFirst();

        assertThat(hog.who()).isEqualTo(new Report.Who(2, "hog", "app.Shop.main(Shop.java:7)"));
        assertThat(millis(hog.longest().start())).isEqualTo(31);
        assertThat(millis(hog.longest().length())).isEqualTo(59);
        assertThat(millis(hog.running())).isEqualTo(29 + 29);
        assertThat(millis(hog.offProcessor())).isEqualTo(30);
        assertThat(hog.preemptions()).isEqualTo(1);
        assertThat(hog.stacks().getFirst().frames().getFirst()).contains("crunch");
    }

    @Test
    void waitsAreListedByReasonWithTheirStacksEvenIfUnfinished() {
        assertThat(report.waits())
                .extracting(
                        Report.Wait::reason,
                        wait -> millis(wait.total()),
                        Report.Wait::unfinished,
                        wait -> wait.stacks().getFirst().frames().getFirst())
                .containsExactly(
                        tuple("network", 69L, 1L, "app.Shop.readSocket(Shop.java:7)"),
                        tuple("chan receive", 9L, 0L, "app.Shop.takeOrder(Shop.java:7)"));
    }

    @Test
    void latencyRunsFromTheWakeUpToTheStart() {
        Report.Delay worst = report.delayed().getFirst();

        assertThat(worst.who().name()).isEqualTo("waiter");
        assertThat(worst.after()).isEqualTo("chan receive");
        assertThat(millis(worst.span().length())).isEqualTo(20);
        assertThat(report.latency().count()).isEqualTo(4);
    }

    @Test
    void aDenseTimelineIsCoarsenedAndKeepsItsBusyTime() throws IOException {
        Report dense = Traces.report(Traces.busy(1_200_000));

        assertThat(Page.render(dense).length()).isLessThan(35_000_000);
        assertThat(dense.lanes()).hasSize(4).allMatch(lane -> millis(lane.busy()) >= 295 && millis(lane.busy()) <= 300);
    }

    @Test
    void aTraceCutAnywhereOpensUpToItsLastWholeGenerationOrIsRefused() throws IOException {
        int whole = 0;
        for (int length = 0; length < trace.length; length++) {
            try {
                Report partial = Traces.report(Arrays.copyOf(trace, length));
                assertThat(millis(partial.summary().duration())).isEqualTo(50);
                // Only a cut exactly between generations leaves a whole trace.
                if (whole++ == 0) assertThat(partial.warnings()).isEmpty();
                else assertThat(partial.warnings()).singleElement().asString().contains("truncated", "0.050 s");
            } catch (TraceFormatException refused) {
                assertThat(whole).as("a shorter cut opened").isZero();
            }
        }
        assertThat(whole).isGreaterThan(100);
    }

    @Test
    void aMutatedTraceOpensOrIsRefusedAndNothingElse() throws IOException {
        byte[][] originals = {trace, Traces.of(3, Traces.nonsense(3, 150))};
        int seeds = 10_000, refused = 0;
        for (int seed = 0; seed < seeds; seed++) {
            try {
                Traces.report(mutate(originals[seed % 2], new Random(seed)));
            } catch (TraceFormatException expected) {
                refused++;
            } catch (RuntimeException crash) {
                throw new AssertionError("seed " + seed, crash);
            }
        }
        assertThat(refused).isBetween(seeds / 10, seeds * 9 / 10);
    }

    private static byte[] mutate(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int length = 1 + random.nextInt(10), at = random.nextInt(bytes.length - length);
            switch (random.nextInt(5)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt(53); // an event's code, or a small id
                case 2 -> Arrays.fill(bytes, at, at + length - 1, (byte) 0xFF); // a huge number
                case 3 -> System.arraycopy(bytes, random.nextInt(bytes.length - length), bytes, at, length);
                default -> System.arraycopy(bytes, at + length, bytes, at, bytes.length - at - length);
            }
        }
        return bytes;
    }
}
