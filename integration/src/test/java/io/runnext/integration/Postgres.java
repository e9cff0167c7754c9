package io.runnext.integration;

import static org.junit.jupiter.api.Assumptions.abort;

import io.runnext.testkit.Child;
import io.runnext.testkit.Command;
import io.runnext.testkit.Project;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInfo;

/** Debian's PostgreSQL on loopback, with its data in a temporary folder. */
final class Postgres {
    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final String password = UUID.randomUUID().toString();
    private final Path programs;
    private final Path folder;
    private final int port;
    private final Child server;

    /** Starts the server. Where it is not installed this skips the calling test, or fails it in CI. */
    Postgres(Path folder, TestInfo test) throws IOException, InterruptedException {
        this.folder = folder;
        programs = newestPrograms().orElseGet(() -> {
            String reason = "PostgreSQL is not in " + VERSIONS + " (Debian: apt-get install postgresql)";
            if (Project.isCi()) throw new AssertionError(reason);
            System.err.println("Skipped " + test.getDisplayName() + ": " + reason); // Maven only counts skips
            return abort(reason);
        });
        Files.writeString(folder.resolve("password"), password);
        if (ROOT) Command.of("chown", "-R", "postgres", folder).run().successfulOut();
        command("initdb", "--username=bank", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--no-locale")
                .run()
                .successfulOut();
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        server = command("postgres", "-h", "127.0.0.1", "-p", port, "--unix_socket_directories=", "--fsync=off")
                .start();
        server.awaitOutput("ready to accept connections");
    }

    /** JVM options that point Spring Boot at this server. */
    Stream<String> springOptions() {
        return Stream.of(
                        "url=jdbc:postgresql://127.0.0.1:" + port + "/postgres",
                        "username=bank",
                        "password=" + password)
                .map(setting -> "-Dspring.datasource." + setting);
    }

    /** Stops the server through its own tool, because a killed one leaves shared memory behind. */
    void stop() throws IOException, InterruptedException {
        try (server) {
            command("pg_ctl", "stop", "--mode=immediate").run().successfulOut();
        }
    }

    private Command command(String program, Object... arguments) {
        // PostgreSQL refuses to run as root.
        Command asUser =
                ROOT ? Command.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups") : Command.of();
        return asUser.add(programs.resolve(program))
                .add(arguments)
                .env("PGDATA", folder.resolve("data"))
                .in(folder);
    }

    private static Optional<Path> newestPrograms() throws IOException {
        if (!Files.isDirectory(VERSIONS)) return Optional.empty();
        try (Stream<Path> versions = Files.list(VERSIONS)) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder());
        }
    }
}
