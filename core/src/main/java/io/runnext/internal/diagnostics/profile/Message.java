package io.runnext.internal.diagnostics.profile;

import java.io.ByteArrayOutputStream;

/** A protocol buffer under construction, with the two kinds of field that pprof needs. */
final class Message {
    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Message number(int field, long value) {
        varint(field << 3 | VARINT);
        varint(value);
        return this;
    }

    Message bytes(int field, byte[] value) {
        varint(field << 3 | LENGTH_DELIMITED);
        varint(value.length);
        bytes.writeBytes(value);
        return this;
    }

    Message message(int field, Message value) {
        return bytes(field, value.toBytes());
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }

    private void varint(long value) {
        for (; (value & ~0x7FL) != 0; value >>>= 7) bytes.write((int) value | 0x80);
        bytes.write((int) value);
    }
}
