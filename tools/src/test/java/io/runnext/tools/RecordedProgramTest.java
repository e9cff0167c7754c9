package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import io.runnext.tools.report.Report;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole programs under {@code runnext.trace}, and a trace that an earlier build recorded. */
class RecordedProgramTest {
    /** Of {@link Shop} under the agent. Never record it again: add another beside it when the format grows. */
    private static final Path STORED = Project.root().resolve("tools/src/test/resources/shop-0.1.0.trace");

    @TempDir
    Path folder;

    private static Child.Result runShop(Mode mode, Object trace, int millis) throws Exception {
        return Command.java(mode)
                .add("-Drunnext.trace=" + trace)
                .main(Shop.class, millis)
                .run();
    }

    private static void assertTellsOfTheShop(Report report) {
        assertThat(report.warnings()).isEmpty();
        assertThat(report.summary().generations()).isGreaterThan(1);
        assertThat(report.summary().goroutines()).isEqualTo(13);
        assertThat(report.summary().handOffs()).isPositive();
        assertThat(report.lanes()).hasSizeGreaterThanOrEqualTo(3);
        assertThat(report.hogs())
                .allMatch(hog -> hog.who().origin().startsWith(Shop.class.getName()))
                .anyMatch(hog -> hog.who().name().equals("<script>") && hog.preemptions() > 0)
                .anyMatch(hog -> hog.who().name().equals("compressor") && hog.offProcessor() > 0)
                .anyMatch(hog -> hog.who().name().equals("clerk-3"));
        assertThat(frames(report.hogs().stream().map(Report.Hog::stacks).toList()))
                .contains("Shop.compress(");
        assertThat(report.waits()).allMatch(wait -> wait.unfinished() == 0);
        assertThat(framesWaitingFor("network", report)).contains("Shop.takeOrders(");
        assertThat(framesWaitingFor("chan receive", report)).contains("Shop.pack(");
        assertThat(framesWaitingFor("sleep", report)).contains("Shop.pause(");
        assertThat(framesWaitingFor("sync: java.util.concurrent", report)).contains("Shop.restock(");
    }

    private static String framesWaitingFor(String reason, Report report) {
        return frames(report.waits().stream()
                .filter(wait -> wait.reason().equals(reason))
                .map(Report.Wait::stacks)
                .toList());
    }

    private static String frames(List<List<Report.WeightedStack>> stacks) {
        return stacks.toString();
    }

    @ParameterizedTest
    @EnumSource(names = {"LIBRARY", "AGENT"})
    void goAndTheReportReadARunWithEveryKindOfEvent(Mode mode) throws Exception {
        Path trace = folder.resolve("trace");

        assertThat(runShop(mode, trace, 2200).successfulOut()).contains("closed");

        assertTellsOfTheShop(Traces.report(Files.readAllBytes(trace)));
        assertThat(Programs.parsedByGo(trace))
                .contains("Reason=\"preempted\"", "Reason=\"network\"", "Running->Syscall", "Label=\"clerk-1\"")
                .contains("gomaxprocs:threads\" Value=Value{Uint64(3)}", "Sync Time=", "N=3");
    }

    @Test
    void aStoredTraceStillOpens() throws IOException {
        assertTellsOfTheShop(Traces.report(Files.readAllBytes(STORED)));
    }

    @Test
    void theViewerOfGoShowsTheTimelineTheGoroutinesAndTheProfiles() throws Exception {
        // It would open the page in the user's browser.
        try (Child viewer = Programs.goToolTrace("-http=127.0.0.1:0", STORED)
                .env("BROWSER", "true")
                .start()) {
            URI home = URI.create(
                    viewer.awaitOutput("http://127\\.0\\.0\\.1:\\d+(?=\\s)").group());

            assertThat(fetch(home, "/")).contains("View trace by proc");
            assertThat(fetch(home, "/jsontrace?view=proc")).contains("Proc 2", "Shop.open", "compressor");
            assertThat(fetch(home, "/jsontrace?view=thread")).contains("Shop.open");
            assertThat(fetch(home, "/goroutines")).contains("Shop.open");
            assertThat(fetch(home, "/io?raw=1")).hasSizeGreaterThan(200);
            assertThat(fetch(home, "/block?raw=1")).hasSizeGreaterThan(200);
        }
    }

    private static String fetch(URI home, String path) throws IOException {
        try (InputStream in = home.resolve(path).toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    @Test
    void aFullDiskStopsTheTraceWithOneMessageAndNotTheProgram() throws Exception {
        assumeTrue(Files.exists(Path.of("/dev/full")), "there is no /dev/full");

        Child.Result result = runShop(Mode.LIBRARY, "/dev/full", 100);

        assertThat(result.successfulOut()).contains("closed");
        assertThat(result.err()).hasLineCount(1).contains("the trace stopped early", "No space left");
    }

    @Test
    void aFileThatCannotBeWrittenIsRefusedAtTheStart() throws Exception {
        Child.Result result = runShop(Mode.AGENT, folder.resolve("absent/trace"), 100);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("runnext.trace must be", "absent/trace");
    }

    @Test
    void aStuckOutputCostsAGapAndNeitherMemoryNorProgress() throws Exception {
        Path trace = folder.resolve("trace");

        Child.Result result = Command.java(Mode.LIBRARY)
                .add("-Xmx64m", "-XX:+ExitOnOutOfMemoryError")
                .main(StuckOutput.class, trace)
                .run();

        assertThat(result.successfulOut()).isEmpty();
        Report report = Traces.report(Files.readAllBytes(trace));
        assertThat(report.gaps()).isNotEmpty();
        assertThat(report.warnings()).singleElement().asString().contains("missing");
        assertThat(report.hogs()).anyMatch(hog -> hog.who().name().equals(StuckOutput.AFTERWARDS));
    }
}
