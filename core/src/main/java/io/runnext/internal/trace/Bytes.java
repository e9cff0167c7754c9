package io.runnext.internal.trace;

import java.util.Arrays;

/** A growing array of bytes and unsigned variable-length numbers. Not thread-safe. */
final class Bytes {
    static final int MAX_NUMBER_BYTES = 10;

    private byte[] array = new byte[64];
    private int size;

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** A value under 128 takes one byte, so this also writes type codes. */
    Bytes number(long value) {
        byte[] target = roomFor(MAX_NUMBER_BYTES);
        int position = size;
        for (; (value & ~0x7FL) != 0; value >>>= 7) {
            target[position++] = (byte) (value | 0x80);
        }
        target[position] = (byte) value;
        size = position + 1;
        return this;
    }

    Bytes append(byte[] source, int length) {
        System.arraycopy(source, 0, roomFor(length), size, length);
        size += length;
        return this;
    }

    Bytes append(Bytes other) {
        return append(other.array, other.size);
    }

    /** The contents are the first {@link #size} bytes, until the next change. */
    byte[] array() {
        return array;
    }

    private byte[] roomFor(int length) {
        if (array.length - size < length) array = Arrays.copyOf(array, Math.max(2 * array.length, size + length));
        return array;
    }
}
