package io.runnext.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running program. Its output goes to files, so it never blocks on a full pipe. */
public final class Child implements AutoCloseable {
    private final Path out = Files.createTempFile("runnext-test", ".out");
    private final Path err = Files.createTempFile("runnext-test", ".err");
    private final Process process;

    /** How a program ended, and what it printed. */
    public record Result(int status, String out, String err) {
        /** Returns standard output, or fails with everything printed unless the status is zero. */
        public String successfulOut() {
            if (status != 0) throw new AssertionError("exit status " + status + "\n" + out + err);
            return out;
        }
    }

    Child(ProcessBuilder builder) throws IOException {
        process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    /** The process, for its id and its standard input. */
    public Process process() {
        return process;
    }

    /** Standard output so far. */
    public String out() throws IOException {
        return new String(Files.readAllBytes(out), UTF_8);
    }

    /** Standard error so far. */
    public String err() throws IOException {
        return new String(Files.readAllBytes(err), UTF_8);
    }

    /** Waits until either stream matches, and fails if the program ends first. */
    public Matcher awaitOutput(String regex) throws IOException, InterruptedException {
        Pattern pattern = Pattern.compile(regex);
        while (true) {
            boolean ended = !process.isAlive();
            String printed = out() + err();
            Matcher matcher = pattern.matcher(printed);
            if (matcher.find()) return matcher;
            if (ended) throw new AssertionError("ended without printing " + regex + "\n" + printed);
            pause();
        }
    }

    /** Waits for the program's end. */
    public Result await() throws IOException, InterruptedException {
        while (process.isAlive()) pause();
        return new Result(process.exitValue(), out(), err());
    }

    private void pause() throws IOException, InterruptedException {
        try {
            Thread.sleep(10);
        } catch (InterruptedException timedOut) {
            System.err.println("Output of the program that timed out:\n" + out() + err());
            throw timedOut;
        }
    }

    /** Ends the program and whatever it started. */
    @Override
    public void close() throws IOException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.deleteIfExists(out);
        Files.deleteIfExists(err);
    }
}
