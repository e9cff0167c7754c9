package io.runnext.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    private static Command bench(String arguments) {
        return Command.java(Mode.STOCK)
                .add("-XX:TieredStopAtLevel=1", "-Drunnext.root=" + Project.root())
                .main(Main.class, (Object[]) arguments.split(" "));
    }

    @Test
    void withoutGoAndWrkOneLineEachSaysSoAndTheRestRuns(@TempDir Path empty) throws Exception {
        Child.Result result = bench(
                        "pingpong http --sides go,jdk,library --runs 1 --set trips=10 --set warmup=0 --set measure=0")
                .env("PATH", empty)
                .run();

        assertThat(result.successfulOut())
                .containsPattern("pingpong +\\| jdk +\\| +1.2x \\| .*\\dx")
                .doesNotContain("| go ");
        assertThat(result.err()).containsOnlyOnce("needs Go 1.26").containsOnlyOnce("needs wrk");
    }

    @Test
    void aProcessThatOutlivesItsLimitIsEndedAndShownSo() throws Exception {
        Child.Result result =
                bench("idle --sides library --limit 1 --set millis=600000").run();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("timed out");
    }

    @ParameterizedTest
    @CsvSource({
        "spawn --set buffer=1, no chosen workload has a parameter buffer",
        "select --set channels=5, channels must be one of",
        "--json /no/such/folder/out.json, cannot write"
    })
    void badOptionsAreRefusedBeforeAnythingRuns(String arguments, String message) throws Exception {
        Child.Result result = bench(arguments).run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message).hasLineCount(1);
    }
}
