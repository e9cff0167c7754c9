package io.runnext.tools.trace;

import java.io.IOException;

/** The bytes are not those of a trace that runnext wrote. */
public final class TraceFormatException extends IOException {
    TraceFormatException(String message) {
        super(message);
    }
}
