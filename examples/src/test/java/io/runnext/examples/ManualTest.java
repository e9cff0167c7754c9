package io.runnext.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Mode;
import io.runnext.testkit.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final Pattern SAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    /** A sample is a list of statements, or a test method that starts with its annotation. */
    @ParameterizedTest
    @ValueSource(strings = {"guide.md", "from-go.md"})
    void everySampleCompilesAndRuns(String page, @TempDir Path folder) throws Exception {
        String text = Files.readString(Project.root().resolve("docs").resolve(page));
        List<String> samples =
                SAMPLE.matcher(text).results().map(match -> match.group(1)).toList();
        assertThat(samples).isNotEmpty();
        var statements = new StringBuilder();
        var methods = new StringBuilder();
        for (String sample : samples) {
            if (sample.startsWith("@")) {
                methods.append(sample);
                statements.append(sample.replaceAll("(?s).*?void (\\w+).*", "Simulation.run(1, new Samples()::$1);\n"));
            } else {
                statements.append("{\n").append(sample).append("}\n");
            }
        }
        Path source = Files.writeString(folder.resolve("Samples.java"), program(statements, methods));

        Child.Result result = Command.java(Mode.LIBRARY)
                .add("-cp", System.getProperty("java.class.path"), source)
                .in(folder)
                .run();

        assertThat(result.successfulOut()).isNotEmpty();
        assertThat(result.err()).isEmpty();
    }

    private static String program(CharSequence statements, CharSequence methods) {
        return """
            import static io.runnext.Go.*;
            import static org.junit.jupiter.api.Assertions.*;

            import io.runnext.*;
            import io.runnext.junit.SimulationTest;
            import module java.base;

            class Samples {
                public static void main(String[] args) throws Exception {
                    %s
                }
                %s
            }
            """.formatted(statements, methods);
    }
}
