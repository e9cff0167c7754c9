package io.runnext.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * One line for standard error, printed at most once. It is encoded ahead and bypasses {@code System.err}, whose lock
 * goroutines take, so a scheduler thread may print it. It links no code, which a nearly full heap could break.
 */
public final class Warning {
    private static final FileOutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);

    private final byte[] line;
    private volatile boolean printed;

    public Warning(String text) {
        line = "runnext: ".concat(text).concat(System.lineSeparator()).getBytes(UTF_8);
    }

    public void print() {
        if (printed) return;
        printed = true;
        try {
            STANDARD_ERROR.write(line);
        } catch (IOException _) {
            // Standard error is closed: there is nobody to tell.
        }
    }
}
