package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path folder;

    private String errorOf(Path trace, Path page) {
        var err = new StringWriter();
        int status = Main.commandLine()
                .setErr(new PrintWriter(err))
                .execute("report", trace.toString(), "-o", page.toString());
        assertThat(status).isEqualTo(1);
        assertThat(err.toString()).hasLineCount(1);
        return err.toString();
    }

    @Test
    void theBuiltToolWritesAPageFromATruncatedTraceAndSaysSo() throws Exception {
        byte[] whole = Traces.hogAndWaiter("hog");
        Path trace = Files.write(folder.resolve("a b.trace"), Arrays.copyOf(whole, whole.length - 1));
        Path target = Project.root().resolve("tools/target"), page = folder.resolve("page.html");

        Child.Result result = Command.java(Mode.STOCK)
                .add("-cp", target.resolve("runnext-tools.jar") + File.pathSeparator + target.resolve("lib/*"))
                .add(Main.class.getName(), "report", trace, "-o", page)
                .run();

        assertThat(result.successfulOut()).isEmpty();
        assertThat(result.err()).contains("truncated");
        assertThat(page).content().contains("truncated", "takeOrder");
    }

    @Test
    void whatIsNoTraceGetsOneLineThatNamesTheCause() throws Exception {
        Path page = folder.resolve("page.html");

        assertThat(errorOf(Project.jar(), page)).contains("runnext.jar: not a runnext trace");
        assertThat(errorOf(Files.createFile(folder.resolve("nothing")), page)).contains("empty");
        assertThat(errorOf(folder.resolve("absent"), page)).contains("absent", "NoSuchFile");
        assertThat(errorOf(folder, page)).contains("a folder");
        assertThat(page).doesNotExist();
    }

    @Test
    void thePageNeverOverwritesTheTrace() throws Exception {
        byte[] bytes = Traces.hogAndWaiter("hog");
        Path trace = Files.write(folder.resolve("trace"), bytes);

        assertThat(errorOf(trace, folder.resolve("./trace"))).contains("overwrite");
        assertThat(trace).hasBinaryContent(bytes);
    }
}
