package io.runnext.tools;

import java.io.IOException;
import java.nio.file.FileSystemException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The launcher's commands for diagnosis. A command fails by throwing an {@link IOException} that names the cause. */
@Command(
        name = "runnext",
        subcommands = {DumpCommand.class, ReportCommand.class})
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    /** Exits with 0 on success, 1 on failure and 2 on wrong usage. */
    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main()).setExpandAtFiles(false).setExecutionExceptionHandler(Main::explain);
    }

    private static int explain(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof IOException)) throw failure;
        // The JDK's message for a missing or forbidden file is its bare name.
        boolean bare = failure instanceof FileSystemException problem && problem.getReason() == null;
        String kind = bare ? " (" + failure.getClass().getSimpleName() + ")" : "";
        command.getErr().println("runnext: " + failure.getMessage() + kind);
        return 1;
    }
}
