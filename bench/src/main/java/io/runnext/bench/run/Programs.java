package io.runnext.bench.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The programs from outside, which the benchmark can do without. */
public final class Programs {
    private Programs() {}

    /** Looks on the PATH. */
    public static Optional<Path> find(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Builds the Go side of a checkout, and returns it; or nothing, if there is no Go that can. */
    public static Optional<Path> buildGoSide(Path root) throws IOException, InterruptedException {
        Optional<Path> go = find("go");
        if (go.isEmpty()) return Optional.empty();
        Path binary = goSide(root);
        var build = new ProcessBuilder(go.get().toString(), "build", "-buildvcs=false", "-o", binary.toString())
                .directory(root.resolve("bench/go").toFile())
                .inheritIO();
        build.environment().put("GOTOOLCHAIN", "local"); // an old Go must not download a newer one unasked
        return build.start().waitFor() == 0 ? Optional.of(binary) : Optional.empty();
    }

    static Path goSide(Path root) {
        return root.resolve("bench/target/go-side").toAbsolutePath();
    }
}
