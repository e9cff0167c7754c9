package io.runnext.installation;

import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A user's folder outside the checkout, with a clone of the project and a Maven repository of its own. */
final class Workspace implements AutoCloseable {
    static final Path JDK = Path.of(System.getProperty("java.home"));

    private final Path folder;
    private final List<Path> links = new ArrayList<>();

    Workspace(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        cloneTheCheckout();
        // Everything but runnext comes from the repository of the build that runs this test.
        Path shared = Path.of(System.getProperty("localRepository"));
        linkAllBut("io", shared, resolve("repository"));
        linkAllBut("runnext", shared.resolve("io"), resolve("repository/io"));
        link(Files.createDirectories(resolve(".jdks")).resolve("25"), JDK);
        Command.of("cp", "-R", Project.root().resolve("tools/src/test/resources/installation") + "/.", folder)
                .run()
                .successfulOut();
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    /** Runs Maven in one of the folders, and fails if it does. */
    void maven(String project, Object... arguments) throws IOException, InterruptedException {
        Command.of("mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=" + resolve("repository"))
                .add(arguments)
                .env("JAVA_HOME", JDK)
                .in(resolve(project))
                .run()
                .successfulOut();
    }

    /** One of the JDK's programs, in this folder. */
    Command jdk(String program, String words) {
        return Command.of(JDK.resolve("bin").resolve(program))
                .add((Object[]) words.split(" "))
                .in(folder);
    }

    /** Commits the files as they are now to a new repository, so that edits are tested before they are committed. */
    private void cloneTheCheckout() throws IOException, InterruptedException {
        Path origin = resolve("origin.git");
        git("init", "--bare", origin);
        git("--git-dir=" + origin, "--work-tree=.", "add", "--all");
        git("--git-dir=" + origin, "--work-tree=.", "commit", "--message=Everything");
        git("clone", origin.toUri(), resolve("a clone"));
    }

    private static void git(Object... arguments) throws IOException, InterruptedException {
        Command.of("git", "-c", "user.name=test", "-c", "user.email=test@example.com")
                .add(arguments)
                .env("GIT_CONFIG_GLOBAL", "/dev/null")
                .in(Project.root())
                .run()
                .successfulOut();
    }

    private void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.list(from)) {
            for (Path entry : entries.toList()) {
                if (!entry.endsWith(name)) link(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    private void link(Path link, Path target) throws IOException {
        links.add(Files.createSymbolicLink(link, target));
    }

    /** Removes the links that lead out of the folder, before anything deletes it. */
    @Override
    public void close() throws IOException {
        for (Path link : links) Files.delete(link);
    }
}
