package io.runnext.internal.preempt;

import java.util.Arrays;

/** A class file being written, mostly by copying from the one being read. */
final class ClassOutput {
    private final byte[] source;
    private byte[] bytes;
    private int size;

    ClassOutput(ClassBytes source) {
        this.source = source.bytes;
        bytes = new byte[this.source.length + 512];
    }

    int size() {
        return size;
    }

    ClassOutput u1(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    ClassOutput u2(int value) {
        reserve(2);
        setU2(size, value);
        size += 2;
        return this;
    }

    ClassOutput s4(int value) {
        return u2(value >> 16).u2(value);
    }

    ClassOutput text(String ascii) {
        u2(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            u1(ascii.charAt(i));
        }
        return this;
    }

    /** Appends a range of the source. */
    ClassOutput copy(int from, int to) {
        if (to > source.length) throw new IllegalArgumentException("truncated class file");
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    void setU2(int offset, int value) {
        bytes[offset] = (byte) (value >> 8);
        bytes[offset + 1] = (byte) value;
    }

    void setS4(int offset, int value) {
        setU2(offset, value >> 16);
        setU2(offset + 2, value);
    }

    /** Starts an attribute named like the source's at {@code attribute}. Pass the result to {@link #endAttribute}. */
    int beginAttribute(int attribute) {
        return copy(attribute, attribute + ClassBytes.ATTRIBUTE_HEADER_SIZE).size;
    }

    void endAttribute(int body) {
        setS4(body - 4, size - body);
    }

    byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
}
