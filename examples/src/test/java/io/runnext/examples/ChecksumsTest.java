package io.runnext.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChecksumsTest {
    @TempDir
    Path folder;

    @Test
    void printsWhatSha256sumPrintsForTenThousandRealFiles() throws Exception {
        Path classes = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");
        try (var all = Files.walk(classes)) {
            for (Path file : all.filter(Files::isRegularFile).limit(10_000).toList()) {
                Path copy =
                        folder.resolve("tree").resolve(classes.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.write(copy, Files.readAllBytes(file));
            }
        }
        List<String> expected = reference("tree");
        assertThat(expected).hasSize(10_000);
        assertThat(sortedOutput("C.UTF-8", Examples.words("Checksums"), "tree")).isEqualTo(expected);
    }

    @Test
    void oddNamesComeOutByteForByteInAnyLocale() throws Exception {
        String script = """
                mkdir -p tree/'a dir' tree/empty && cd tree
                for name in 'a b' ' lead' -dash 'back\\\\slash' 'new\\nline' 'cr\\rx' 'tab\\tx' 'a+b%41' '*?#' \\
                    'caf\\303\\251' 'bad\\377\\376' '\\360\\237\\230\\200' 'a dir/.hidden'; do
                  printf %s "$name" > "./$(printf %b "$name")"
                done
                : > nothing; ln -s nothing link; ln -s . loop; ln -s missing dangling; mkfifo pipe
                """;
        Command.of("bash", "-ec", script).in(folder).run().successfulOut();
        assertThat(reference("tree")).hasSize(14);

        Object[] launcher = {
            Project.root().resolve("runnext"), "run", Project.root().resolve("examples/Checksums.java")
        };
        assertThat(sortedOutput("C.UTF-8", launcher, "./tree/")).isEqualTo(reference("./tree/"));
        String absolute = folder.resolve("tree").toString();
        assertThat(sortedOutput("C", Examples.words("Checksums"), absolute)).isEqualTo(reference(absolute));
    }

    @Test
    void reportsWhatItCannotReadAndGoesOn() throws Exception {
        Files.writeString(folder.resolve("open"), "open");
        Files.setPosixFilePermissions(Files.writeString(folder.resolve("secret"), "secret"), Set.of());
        Files.setPosixFilePermissions(Files.createDirectory(folder.resolve("vault")), Set.of());
        // Root reads anything, so the child gives up the capabilities that allow that.
        boolean root = Files.isReadable(folder.resolve("secret"));
        Command command = root ? Command.of("setpriv", "--bounding-set=-dac_override,-dac_read_search") : Command.of();

        Child.Result result =
                command.add(Examples.words("Checksums")).add(".").in(folder).run();

        assertThat(result.out())
                .isEqualTo(Command.of("sha256sum", "./open").in(folder).run().successfulOut());
        assertThat(result.err().lines())
                .containsExactlyInAnyOrder(
                        "Checksums: ./secret: Permission denied", "Checksums: ./vault: Permission denied");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void memoryStaysFlatWhenNamesAndContentsFarExceedTheHeap() throws Exception {
        Path deep = folder;
        for (int i = 0; i < 15; i++) deep = Files.createDirectory(deep.resolve("d".repeat(240)));
        for (int i = 0; i < 10_000; i++) Files.createFile(deep.resolve("f" + i)); // 36 MB of paths
        try (var sparse = new RandomAccessFile(folder.resolve("large").toFile(), "rw")) {
            sparse.setLength(100 << 20);
        }
        Command command = Examples.command("Checksums", "-Xmx20m", "-Drunnext.maxprocs=2");
        assertThat(command.add(folder).run().successfulOut().lines().count()).isEqualTo(10_001);
    }

    @Test
    void refusesAMissingFolder() throws Exception {
        Child.Result result =
                Examples.command("Checksums").add(folder.resolve("missing")).run();
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("Usage: Checksums DIR");
    }

    private List<String> reference(String tree) throws Exception {
        return sortedOutput("C", new Object[] {"find"}, tree, "-type", "f", "-exec", "sha256sum", "{}", "+");
    }

    /** One char for each byte, so that nothing is lost in decoding. */
    private List<String> sortedOutput(String locale, Object[] program, Object... arguments) throws Exception {
        Command.of("sh", "-c", "exec \"$@\" > output", "sh")
                .add(program)
                .add(arguments)
                .env("LC_ALL", locale)
                .in(folder)
                .run()
                .successfulOut();
        return Files.readString(folder.resolve("output"), ISO_8859_1)
                .lines()
                .sorted()
                .toList();
    }
}
