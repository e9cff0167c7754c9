package io.runnext.internal.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** Where the generations of a trace go. One thread calls it. */
public interface Sink extends Closeable {
    /** Takes the next bytes of the current generation. The array is reused afterwards. */
    void write(byte[] bytes, int length) throws IOException;

    /** The current generation is whole. */
    void endGeneration() throws IOException;

    /** Nothing more will come, whether the trace ended or failed. */
    @Override
    void close() throws IOException;

    /** Writes a trace file's contents to a stream, and closes the stream at the end. */
    static Sink of(OutputStream out) {
        return of(out, out);
    }

    /** The same, for a stream that belongs to somebody else. */
    static Sink leavingOpen(OutputStream out) {
        return of(out, () -> {});
    }

    private static Sink of(OutputStream out, Closeable atTheEnd) {
        return new Sink() {
            private boolean begun;

            @Override
            public void write(byte[] bytes, int length) throws IOException {
                if (!begun) out.write(TraceFormat.HEADER.getBytes(US_ASCII));
                begun = true;
                out.write(bytes, 0, length);
            }

            @Override
            public void endGeneration() throws IOException {
                out.flush();
            }

            @Override
            public void close() throws IOException {
                atTheEnd.close();
            }
        };
    }
}
