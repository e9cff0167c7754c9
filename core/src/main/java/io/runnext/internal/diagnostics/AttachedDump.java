package io.runnext.internal.diagnostics;

import io.runnext.internal.diagnostics.inspect.Dump;
import io.runnext.internal.diagnostics.inspect.Leaks;
import io.runnext.internal.jdk.AttachReplies;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Properties;

/**
 * The target's side of {@code runnext dump}.
 *
 * <p>Other tools read the agent properties too, and that call takes no argument. So the tool first learns a path from
 * {@link #REQUEST_PATH}, creates an empty file there with {@link #DUMP} or {@link #LEAKS} appended, and reads the
 * properties again, to find its answer under that same word. The target neither reads nor writes the file.
 */
public final class AttachedDump extends AttachReplies {
    public static final String REQUEST_PATH = "io.runnext.request";
    public static final String DUMP = "io.runnext.dump";
    public static final String LEAKS = "io.runnext.leaks";

    /** Why there is no answer. */
    public static final String FAILURE = "io.runnext.failure";

    AttachedDump() {}

    @Override
    protected Properties reply() {
        String path = Path.of(attachFolder(), "." + ProcessHandle.current().pid() + ".")
                .toString();
        var reply = new Properties();
        reply.setProperty(REQUEST_PATH, path);
        try {
            if (exists(path + DUMP)) reply.setProperty(DUMP, Dump.text());
            if (exists(path + LEAKS)) reply.setProperty(LEAKS, Leaks.text(Leaks.collect()));
        } catch (IllegalStateException | OutOfMemoryError e) {
            reply.setProperty(FAILURE, e instanceof Error ? e.toString() : String.valueOf(e.getMessage()));
        }
        return reply;
    }

    private static boolean exists(String path) {
        return Files.exists(Path.of(path), LinkOption.NOFOLLOW_LINKS);
    }
}
