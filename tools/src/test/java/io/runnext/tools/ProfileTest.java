package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Go's own pprof reads each profile. */
class ProfileTest {
    private static final String PLANTED = "io.runnext.tools.Patient.";

    @TempDir
    Path folder;

    @Test
    void filesFromTheApiAndTheSettingPutWhatWasPlantedFirst() throws Exception {
        Path whole = folder.resolve("whole run");
        Command.java(Mode.AGENT)
                .add("-Drunnext.cpuprofile=" + whole)
                .main(Patient.class, folder)
                .run()
                .successfulOut();

        assertPlantedComeFirst(folder + "/", "");
        assertThat(ranking(whole)).first().isEqualTo(PLANTED + "burn");
        // Scenario 13: the goroutine parked deep down before it began to burn.
        assertThat(pprof("-traces", "-focus=burn", folder.resolve("profile")))
                .containsPattern("Patient.burn.*\n( +" + PLANTED + "descend.*\n){" + (Patient.DEPTH + 1) + "} +"
                        + PLANTED + "lambda\\$main");
    }

    @Test
    void urlsPutWhatWasPlantedFirstWhileEveryProcessorIsBusy() throws Exception {
        try (Child patient = Command.java(Mode.LIBRARY)
                .add("-Drunnext.http=0", "-Drunnext.maxprocs=1", "-Drunnext.maxthreads=1")
                .main(Patient.class)
                .start()) {
            String base = patient.awaitOutput("http://\\S+/pprof/").group();
            patient.awaitOutput("ready");

            assertPlantedComeFirst(base, "?seconds=1");
            assertThat(ranking("-show=Patient", base + "goroutineleak")).containsExactly(PLANTED + "leak");
            Path trace = folder.resolve("trace");
            try (InputStream in = URI.create(base + "trace?seconds=1").toURL().openStream()) {
                Files.copy(in, trace);
            }
            assertThat(Programs.parsedByGo(trace)).contains("Running");
        }
    }

    private void assertPlantedComeFirst(String base, String query) throws Exception {
        assertThat(ranking(base + "profile" + query)).first().isEqualTo(PLANTED + "burn");
        assertThat(ranking("-show=Patient", base + "goroutine")).startsWith(PLANTED + "nap", PLANTED + "awaitMail");
        assertThat(ranking("-show=Patient", base + "block" + query))
                .startsWith(PLANTED + "awaitMail")
                .contains(PLANTED + "wantMutex", PLANTED + "wantMonitor")
                .doesNotContain(PLANTED + "nap");
        assertThat(ranking("-show=Patient", base + "mutex" + query))
                .containsExactly(PLANTED + "wantMutex", PLANTED + "wantMonitor");
    }

    /** The functions by their own share, largest first. */
    private List<String> ranking(Object... arguments) throws Exception {
        String top = Programs.goTool("pprof", "-top")
                .add(arguments)
                .env("PPROF_TMPDIR", folder)
                .run()
                .successfulOut();
        return Pattern.compile("(?m)^ +\\S+ +\\S+% +\\S+% +\\S+ +\\S+% +(\\S+)")
                .matcher(top)
                .results()
                .map(row -> row.group(1))
                .toList();
    }

    private static String pprof(Object... arguments) throws Exception {
        return Programs.goTool("pprof").add(arguments).run().successfulOut();
    }
}
