package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The outside programs that these tests need. */
final class Programs {
    private Programs() {}

    /** Finds a program on the PATH. Without it the test is skipped, or fails in CI. */
    static Path require(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent() || Project.isCi(), name + " is not on the PATH");
        return found.orElseThrow(() -> new AssertionError(name + " is not on the PATH"));
    }

    static Command goToolTrace(Object... arguments) throws IOException, InterruptedException {
        return goTool("trace").add(arguments);
    }

    static Command goTool(Object... arguments) throws IOException, InterruptedException {
        Path go = require("go");
        String version = Command.of(go, "env", "GOVERSION").run().successfulOut();
        assumeTrue(version.matches("(?s)go1\\.(2[6-9]|[3-9]\\d).*") || Project.isCi(), "Go is older than 1.26");
        return Command.of(go, "tool").add(arguments);
    }

    /** What Go's own reader makes of a trace, an event a line. Fails if it rejects any of it. */
    static String parsedByGo(Path trace) throws IOException, InterruptedException {
        var result = goToolTrace("-d=parsed", trace).run();
        assertThat(result.err()).isEmpty();
        return result.successfulOut();
    }
}
