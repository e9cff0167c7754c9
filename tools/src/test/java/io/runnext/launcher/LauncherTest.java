package io.runnext.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher in a fresh copy of the checkout, on a machine whose default Java is an older one. */
class LauncherTest {
    private static final String PROGRAM = """
            import static io.runnext.Go.call;

            public class App {
                public static void main(String[] arguments) throws Exception {
                    Thread.startVirtualThread(() -> System.out.println(Thread.currentThread())).join();
                    System.out.println(call(() -> System.getProperty("greeting") + " " + String.join("|", arguments)));
                    System.exit(7);
                }
            }
            """;

    @TempDir
    static Path folder;

    private static Path checkout;
    private static Path oldJdk;
    private static Child.Result firstUse;

    @BeforeAll
    static void buildAFreshCopyAndAProgram() throws Exception {
        checkout = folder.toRealPath().resolve("a checkout");
        copySources();
        oldJdk = Files.createDirectories(folder.resolve("jdk-17/bin")).getParent();
        Files.writeString(oldJdk.resolve("release"), "JAVA_VERSION=\"17.0.9\"\n");
        for (String tool : List.of("java", "javac")) script(oldJdk.resolve("bin/" + tool), "#!/bin/sh\nexit 99\n");
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("jvm")).resolve("any"), Path.of(System.getProperty("java.home")));

        // The launcher looks in this test's folder instead of the system's.
        Path launcher = checkout.resolve("runnext");
        script(launcher, Files.readString(launcher).replaceAll("(?s)/usr/lib/jvm/.*?; do", "\"\\$JDKS\"/*; do"));
        firstUse = launcher("jar").run();

        Path source = Files.writeString(folder.resolve("App.java"), PROGRAM);
        tool("javac", "-cp", Project.jar(), "-d", folder.resolve("classes"), source);
        tool("jar", "-cfe", folder.resolve("app.jar"), "App", "-C", folder.resolve("classes"), ".");
    }

    private static void copySources() throws IOException {
        Files.walkFileTree(Project.root(), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                    throws IOException {
                if (directory.endsWith("target") || directory.endsWith(".git")) return FileVisitResult.SKIP_SUBTREE;
                return visitFile(directory, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.copy(file, checkout.resolve(Project.root().relativize(file)));
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private static void script(Path file, String text) throws IOException {
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
    }

    private static void tool(String name, Object... arguments) {
        String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }

    private static Command launcher(Object... arguments) {
        return Command.of(checkout.resolve("runnext"))
                .add(arguments)
                .in(folder)
                .env("JDKS", folder.resolve("jvm"))
                .env("JAVA_HOME", oldJdk)
                .env("PATH", oldJdk.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    }

    @Test
    void jarBuildsOnlyWhenNeededAndPrintsOnlyThePath() throws Exception {
        Path jar = checkout.resolve("core/target/runnext.jar");
        assertThat(firstUse.successfulOut()).isEqualTo(jar + "\n");
        assertThat(firstUse.err()).isEqualTo("runnext: building core\n");
        assertThat(jar).isNotEmptyFile();
        assertThat(launcher("jar").run()).isEqualTo(new Child.Result(0, jar + "\n", ""));
    }

    @Test
    void helpListsTheCommands() throws Exception {
        assertThat(launcher("--help").run().successfulOut())
                .contains("  run ", "  test ", "  bench ", "  dump ", "  report ", "  jar ", "  version ");
    }

    @Test
    void versionIsTheJars() throws Exception {
        try (var jar = new JarFile(Project.jar().toFile())) {
            String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
            assertThat(launcher("version").run().successfulOut()).isEqualTo("runnext " + version + "\n");
        }
    }

    @Test
    void withoutAJdk25OneLineSaysWhatToInstall() throws Exception {
        Child.Result result =
                launcher("run", "App.java").env("JDKS", folder.resolve("none")).run();
        assertThat(result.status()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains("no JDK 25", "install");
    }

    @ParameterizedTest
    @CsvSource({"fly, unknown command 'fly'", "run, run needs a program", "run -cp, -cp needs a value"})
    void aWrongCommandLineGetsOneLine(String words, String complaint) throws Exception {
        Child.Result result = launcher((Object[]) words.split(" ")).run();
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(complaint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"App.java", "-jar app.jar", "-cp classes App", "--class-path=classes App"})
    void runGivesAProgramTheAgentTheLibraryItsOptionsAndItsArguments(String program) throws Exception {
        Child.Result result = launcher("run", "-Dgreeting=hello there")
                .add((Object[]) program.split(" "))
                .add("two words", "-cp", "")
                .run();
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("@runnext-m-").endsWith("hello there two words|-cp|\n");
        assertThat(result.status()).isEqualTo(7);
    }
}
