package io.runnext.tools;

import io.runnext.tools.report.Analysis;
import io.runnext.tools.report.Page;
import io.runnext.tools.report.Report;
import io.runnext.tools.trace.TraceFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "report", description = "Turn an execution trace into one self-contained web page.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ReportCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Parameters(paramLabel = "TRACE", description = "A trace that runnext recorded.")
    Path trace;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE.html",
            description = "The page to write.")
    Path page;

    @Override
    public Integer call() throws IOException {
        if (Files.isDirectory(trace)) throw new IOException(trace + ": a folder, not a trace");
        if (Files.exists(page) && Files.isSameFile(trace, page)) {
            throw new IOException(page + ": the page would overwrite the trace");
        }
        Report report;
        try (InputStream in = Files.newInputStream(trace)) {
            report = Analysis.of(String.valueOf(trace.getFileName()), in);
        } catch (TraceFormatException unreadable) {
            throw new IOException(trace + ": " + unreadable.getMessage(), unreadable);
        }
        Files.writeString(page, Page.render(report));
        for (String warning : report.warnings()) {
            command.commandLine().getErr().println("runnext: " + warning);
        }
        return 0;
    }
}
