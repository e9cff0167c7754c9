package io.runnext.tools.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Reads the contents of one batch. */
final class Numbers {
    /** Gives bytes one at a time, or throws at the end. */
    interface Source<X extends IOException> {
        int nextByte() throws X;
    }

    private final byte[] bytes;
    private final Source<TraceFormatException> source = this::nextByte;
    private int position;

    Numbers(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads an unsigned number: seven bits a byte, lowest first. */
    static <X extends IOException> long next(Source<X> source) throws X, TraceFormatException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int part = source.nextByte();
            value |= (long) (part & 0x7F) << shift;
            if (part < 0x80) return value;
        }
        throw new TraceFormatException("a number of more than 64 bits");
    }

    /** Returns the value if it is a size within the limit. */
    static int atMost(int limit, long value, String what) throws TraceFormatException {
        if (value < 0 || value > limit) throw new TraceFormatException(what + " that is too long");
        return (int) value;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    int nextByte() throws TraceFormatException {
        return bytes[skip(1)] & 0xFF;
    }

    long next() throws TraceFormatException {
        return next(source);
    }

    String nextText(int length) throws TraceFormatException {
        return new String(bytes, skip(length), length, UTF_8);
    }

    void expect(int code) throws TraceFormatException {
        if (nextByte() != code) throw new TraceFormatException("an entry in the wrong table");
    }

    private int skip(int length) throws TraceFormatException {
        if (length > bytes.length - position) throw new TraceFormatException("a batch that ends within an entry");
        position += length;
        return position - length;
    }
}
