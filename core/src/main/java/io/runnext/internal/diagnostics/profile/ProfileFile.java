package io.runnext.internal.diagnostics.profile;

import io.runnext.internal.support.ExitHook;
import io.runnext.internal.support.Warning;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A profile that goes to a file when it is closed, or else when the JVM exits.
 *
 * <p><b>Ownership.</b> The monitor guards {@code closed} and the writing, so whoever closes second waits for the file.
 */
public final class ProfileFile implements Closeable {
    /** Starts a profiler. */
    public interface Source {
        Profiler start() throws IOException;
    }

    private final Path file;
    private final OutputStream out;
    private final Profiler profiler;
    private final ExitHook atExit = new ExitHook("runnext-profile-exit", this::closeAtExit);
    private boolean closed;

    private ProfileFile(Path file, OutputStream out, Profiler profiler) {
        this.file = file;
        this.out = out;
        this.profiler = profiler;
    }

    /** A path that cannot be written fails before the recording, not after it. */
    public static ProfileFile start(Path file, Source source) throws IOException {
        OutputStream out = Files.newOutputStream(file);
        try {
            var profile = new ProfileFile(file, out, source.start());
            profile.atExit.add();
            return profile;
        } catch (IOException | RuntimeException | Error e) {
            out.close();
            throw e;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) return;
        closed = true;
        try (out) {
            out.write(profiler.finish());
        } finally {
            atExit.remove(); // last, so that an exit waits for the file
        }
    }

    private void closeAtExit() {
        try {
            close();
        } catch (IOException e) {
            new Warning("the profile " + file + " was not written: " + e).print();
        }
    }
}
