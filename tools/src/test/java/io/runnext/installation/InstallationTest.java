package io.runnext.installation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user gets who clones the project, installs it, and uses it from other projects. */
class InstallationTest {
    private static final String AGENT = "-javaagent:runnext.jar ";
    private static final String CLASS_PATH =
            "-cp consumer/target/classes:consumer/target/runtime/runnext.jar shop.Main";
    private static final String MODULE_PATH = "-p consumer/target/classes:consumer/target/runtime -m shop/shop.Main";
    private static final String ON_RUNNEXT = "@runnext-m-";

    @TempDir
    static Path folder;

    private static Workspace user;
    private static String version;

    @BeforeAll
    static void installACloneAndBuildAgainstIt() throws Exception {
        user = new Workspace(folder);
        try (var jar = new JarFile(Project.jar().toFile())) {
            version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
        }
        user.maven("a clone", "-Dmaven.test.skip", "-pl", "junit,micrometer", "--also-make", "install");
        user.maven("consumer", "-Drunnext.version=" + version, "compile");

        Files.copy(installed("runnext", ".jar"), user.resolve("runnext.jar"));
        succeed("javac", "-d plain/classes plain/module-info.java plain/plain/Main.java");
        succeed("jar", "-cfe plain.jar plain.Main -C plain/classes .");
        Files.copy(user.resolve("runnext.jar"), user.resolve("bundle.jar"));
        succeed("jar", "-ufe bundle.jar shop.Main -C consumer/target/classes shop");
    }

    @AfterAll
    static void leave() throws IOException {
        if (user != null) user.close();
    }

    private static Path installed(String artifact, String ending) {
        return user.resolve("repository/io/runnext/%s/%s/%1$s-%2$s%s".formatted(artifact, version, ending));
    }

    private static String succeed(String program, String words) throws Exception {
        return user.jdk(program, words).run().successfulOut();
    }

    private static String runQuietly(String words) throws Exception {
        Child.Result result = user.jdk("java", words).run();
        assertThat(result.err()).isEmpty();
        return result.successfulOut();
    }

    private static List<String> entries(Path jar) throws IOException {
        try (var file = new JarFile(jar.toFile())) {
            return file.stream().map(ZipEntry::getName).toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "runnext, io.runnext, Channel",
        "runnext-junit, io.runnext.junit, SimulationTest",
        "runnext-micrometer, io.runnext.micrometer, SchedulerMeters"
    })
    void anArtifactIsAModuleWithItsLicenceSourcesAndJavadoc(String artifact, String name, String type)
            throws Exception {
        String file = name.replace('.', '/') + "/" + type;
        Path jar = installed(artifact, ".jar");
        ModuleDescriptor module = ModuleFinder.of(jar).find(name).orElseThrow().descriptor();

        assertThat(module.exports())
                .filteredOn(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .containsExactly(name);
        assertThat(entries(jar)).contains("META-INF/LICENSE");
        assertThat(entries(installed(artifact, "-sources.jar"))).contains("META-INF/LICENSE", file + ".java");
        assertThat(entries(installed(artifact, "-javadoc.jar")))
                .contains(name + "/" + file + ".html")
                .noneMatch(entry -> entry.contains("/internal/"));
    }

    @Test
    void theTestKitIsBuiltButNotInstalled() {
        assertThat(user.resolve("repository/io/runnext").toFile().list())
                .containsExactlyInAnyOrder("runnext-parent", "runnext", "runnext-junit", "runnext-micrometer");
    }

    @Test
    void theLibraryBringsNoOtherJar() {
        assertThat(user.resolve("consumer/target/runtime").toFile().list()).containsExactly("runnext.jar");
    }

    @ParameterizedTest
    @CsvSource({CLASS_PATH + ", ALL-UNNAMED", MODULE_PATH + ", io.runnext"})
    void theLibraryNamesTheFlagThatItNeedsAndRunsWithIt(String program, String module) throws Exception {
        String flag = "--add-opens java.base/java.lang=" + module + " ";
        Child.Result without = user.jdk("java", program).run();

        assertThat(without.status()).isOne();
        assertThat(without.err()).contains(flag);
        assertThat(runQuietly(flag + program)).contains("answer 42", "@ForkJoinPool");
    }

    @ParameterizedTest
    @ValueSource(strings = {CLASS_PATH, MODULE_PATH, "-jar bundle.jar"})
    void withTheAgentTheLibraryNeedsNoFlag(String program) throws Exception {
        assertThat(runQuietly(AGENT + program)).contains("answer 42", ON_RUNNEXT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain/plain/Main.java", "-jar plain.jar", "-p plain.jar -m plain"})
    void theJarAloneSchedulesAProgramThatDoesNotKnowIt(String program) throws Exception {
        assertThat(runQuietly(AGENT + program)).contains(ON_RUNNEXT);
    }

    @Test
    void aCopyInAnotherClassLoaderNeedsTheFlagAndThenRunsBesideTheAgent() throws Exception {
        assertThat(user.jdk("java", AGENT + "Container.java bundle.jar").run().err())
                .contains("--add-opens java.base/java.lang=ALL-UNNAMED");
        assertThat(runQuietly(AGENT + "--add-opens java.base/java.lang=ALL-UNNAMED Container.java bundle.jar"))
                .contains("answer 42", ON_RUNNEXT);
    }

    @Test
    void junitAndMicrometerWorkOnTheModulePath() throws Exception {
        succeed("javac", "-p consumer/target/all -d extras/classes extras/module-info.java extras/extras/Main.java");

        String program = AGENT + "-p consumer/target/all:extras/classes -m extras/extras.Main";
        assertThat(runQuietly(program)).matches("(a day passed\n){3}spawns [1-9].*\n");
        assertThat(runQuietly("-Drunnext.seed=7 " + program)).containsOnlyOnce("a day passed");
    }

    @Test
    void theClonesLauncherRunsAProgramWhereJava17IsTheDefault() throws Exception {
        Path home = java17();

        Child.Result result = Command.of(user.resolve("a clone/runnext"), "run", "plain/plain/Main.java")
                .in(folder)
                .env("HOME", folder) // its .jdks has the JDK 25
                .env("JAVA_HOME", home)
                .env("PATH", home.resolve("bin") + File.pathSeparator + System.getenv("PATH"))
                .run();

        assertThat(result.successfulOut()).contains(ON_RUNNEXT);
    }

    @Test
    void theAgentExplainsItselfAndStepsAsideOnAnOlderJdk() throws Exception {
        Path java = java17().resolve("bin/java");
        String agent = "-javaagent:" + Project.jar();

        Child.Result tolerant = Command.of(java, agent, "--version").run();
        Child.Result strict =
                Command.of(java, agent, "-Drunnext.required=true", "--version").run();

        assertThat(tolerant.successfulOut()).contains(" 17");
        assertThat(tolerant.err().lines()).singleElement().asString().contains("needs JDK 25, but this is JDK 17");
        assertThat(strict.status()).isOne();
    }

    private static Path java17() throws IOException {
        Optional<Path> home = findJava17();
        assumeTrue(home.isPresent() || Project.isCi(), "there is no Java 17 in /usr/lib/jvm");
        return home.orElseThrow();
    }

    private static Optional<Path> findJava17() throws IOException {
        Path jvms = Path.of("/usr/lib/jvm");
        if (!Files.isDirectory(jvms)) return Optional.empty();
        try (Stream<Path> homes = Files.list(jvms)) {
            return homes.filter(home -> home.toString().contains("-17") && Files.isExecutable(home.resolve("bin/java")))
                    .findFirst();
        }
    }
}
