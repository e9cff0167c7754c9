import static io.runnext.Go.go;
import static io.runnext.Go.maxProcs;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.runnext.Channel;
import io.runnext.WaitGroup;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Prints what {@code sha256sum} prints for each regular file under a folder, in the order in which they finish.
 *
 * <pre>./runnext run examples/Checksums.java DIR</pre>
 *
 * A walker feeds a few workers, which feed the printer. Both channels are bounded, so memory stays flat however large
 * the tree is. Links inside the tree are not followed.
 */
public final class Checksums {
    private final Channel<Path> files = Channel.buffered(256);
    private final Channel<String> lines = Channel.buffered(256);
    private volatile boolean anyFailed;

    private Checksums() {}

    public static void main(String[] args) {
        if (args.length != 1 || args[0].isEmpty() || !Files.isDirectory(Path.of(args[0]))) {
            System.err.println("Usage: Checksums DIR, where DIR is a folder");
            System.exit(2);
        }
        var checksums = new Checksums();
        checksums.start(Path.of(args[0]));
        checksums.print();
        System.exit(checksums.anyFailed ? 1 : 0);
    }

    private void start(Path root) {
        var stages = new WaitGroup();
        stages.go(() -> {
            try {
                walk(root);
            } finally {
                files.close();
            }
        });
        for (int i = 0; i < 2 * maxProcs(); i++) stages.go(this::hashFiles);
        go(() -> {
            try {
                stages.await();
                lines.close();
            } catch (RuntimeException | Error e) {
                lines.close(e); // the printer's loop throws it
            }
        });
    }

    private void walk(Path folder) throws InterruptedException {
        try (var entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) visit(entry);
        } catch (IOException e) {
            report(folder, e);
        } catch (DirectoryIteratorException e) {
            report(folder, e.getCause());
        }
    }

    private void visit(Path entry) throws InterruptedException {
        try {
            var attributes = Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
            if (attributes.isRegularFile()) files.send(entry);
            else if (attributes.isDirectory()) walk(entry);
        } catch (IOException e) {
            report(entry, e);
        }
    }

    private void hashFiles() throws InterruptedException, NoSuchAlgorithmException {
        var sha256 = MessageDigest.getInstance("SHA-256");
        var buffer = new byte[64 * 1024];
        for (Path file : files) {
            sha256.reset();
            try (var in = Files.newInputStream(file)) {
                for (int count; (count = in.read(buffer)) >= 0; ) sha256.update(buffer, 0, count);
                lines.send(line(sha256.digest(), file));
            } catch (IOException e) {
                report(file, e);
            }
        }
    }

    private void print() {
        try (var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out))) {
            for (String line : lines) out.write(line.getBytes(ISO_8859_1));
        } catch (IOException e) {
            report("standard output", e);
        }
    }

    /** A leading backslash tells the reader that the name is escaped. */
    private static String line(byte[] digest, Path file) {
        String name = bytesOf(file);
        String escaped = name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
        return (escaped.equals(name) ? "" : "\\") + HexFormat.of().formatHex(digest) + "  " + escaped + "\n";
    }

    /** The name with one char for each byte. A name need not be valid text, and only a path's URI keeps its bytes. */
    private static String bytesOf(Path file) {
        String encoded = Path.of("/").resolve(file).toUri().getRawPath();
        int end = encoded.length() - (encoded.endsWith("/") ? 1 : 0);
        return URLDecoder.decode(
                encoded.substring(file.isAbsolute() ? 0 : 1, end).replace("+", "%2B"), ISO_8859_1);
    }

    private void report(Object what, IOException failure) {
        String reason = switch (failure) {
            case AccessDeniedException _ -> "Permission denied";
            case NoSuchFileException _ -> "No such file or directory";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> failure.getMessage();
        };
        System.err.println("Checksums: " + what + ": " + reason);
        anyFailed = true;
    }
}
