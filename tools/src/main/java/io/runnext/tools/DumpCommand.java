package io.runnext.tools;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.runnext.internal.diagnostics.AttachedDump;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The tool's side of the exchange that {@link AttachedDump} describes. */
@Command(name = "dump", description = "Print the goroutines and lock cycles of a running JVM.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DumpCommand implements Callable<Integer> {
    private static final int ATTEMPTS = 5;

    @Spec
    CommandSpec command;

    @Parameters(paramLabel = "PID", description = "A JVM of yours that uses runnext, as agent or library.")
    long pid;

    @Option(
            names = "--leaks",
            description = "Print only the goroutines that nothing can ever wake. This runs a full garbage collection.")
    boolean leaks;

    @Override
    public Integer call() throws IOException {
        if (pid <= 0 || ProcessHandle.of(pid).isEmpty()) throw new IOException("there is no process " + pid);
        if (!isJvm()) throw new IOException("process " + pid + " is not a JVM");
        try {
            VirtualMachine target = VirtualMachine.attach(Long.toString(pid));
            try {
                command.commandLine().getOut().print(ask(target, leaks ? AttachedDump.LEAKS : AttachedDump.DUMP));
                command.commandLine().getOut().flush();
            } finally {
                target.detach();
            }
        } catch (AttachNotSupportedException e) {
            throw new IOException("cannot attach to process " + pid + ": " + e.getMessage(), e);
        }
        return 0;
    }

    /** Attaching sends SIGQUIT, which ends most other programs. */
    private boolean isJvm() throws IOException {
        if (!Files.isDirectory(process())) {
            return VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
        }
        return Files.readString(process().resolve("maps"), StandardCharsets.ISO_8859_1)
                .contains("/libjvm.so");
    }

    private String ask(VirtualMachine target, String subject) throws IOException {
        String path = target.getAgentProperties().getProperty(AttachedDump.REQUEST_PATH);
        if (path == null) throw new IOException("process " + pid + " has not started a runnext scheduler");
        Path root = process().resolve("root"); // the target may be in a container
        Path request = Path.of(Files.isDirectory(root) ? root.toString() : "", path + subject);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Properties reply;
            try {
                create(request);
                reply = target.getAgentProperties();
            } finally {
                Files.deleteIfExists(request);
            }
            if (reply.containsKey(subject)) return reply.getProperty(subject);
            if (reply.containsKey(AttachedDump.FAILURE)) throw new IOException(reply.getProperty(AttachedDump.FAILURE));
            // Another dump command, finishing, took the request away before the target saw it.
        }
        throw new IOException("process " + pid + " does not see " + request);
    }

    private static void create(Path request) throws IOException {
        try {
            Files.createFile(request);
        } catch (FileAlreadyExistsException _) {
            // Another dump command asks the same, or was killed while it did.
        }
    }

    private Path process() {
        return Path.of("/proc", Long.toString(pid));
    }
}
