package io.runnext.internal.preempt;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.constantpool.PoolEntry;

/** Reads a class file in place (JVMS chapter 4). A malformed file gives an unchecked exception. */
final class ClassBytes {
    static final int POOL_COUNT_OFFSET = 8;
    static final int ATTRIBUTE_HEADER_SIZE = 6;
    /** The flags, name and type of a field or method, which its count of attributes follows. */
    static final int MEMBER_HEADER_SIZE = 6;

    final byte[] bytes;
    /** Where the constant pool ends and the class's access flags begin. */
    final int poolEnd;
    /** The offset of each constant's tag. Zero for the unusable indexes. */
    private final int[] constants;

    ClassBytes(byte[] bytes) {
        this.bytes = bytes;
        constants = new int[u2(POOL_COUNT_OFFSET)];
        int offset = POOL_COUNT_OFFSET + 2;
        for (int index = 1; index < constants.length; index++) {
            constants[index] = offset;
            int tag = bytes[offset];
            if (tag == PoolEntry.TAG_LONG || tag == PoolEntry.TAG_DOUBLE) index++;
            offset += tag == PoolEntry.TAG_UTF8 ? 3 + u2(offset + 1) : fixedConstantSize(tag);
        }
        poolEnd = offset;
    }

    private static int fixedConstantSize(int tag) {
        return switch (tag) {
            case PoolEntry.TAG_CLASS,
                    PoolEntry.TAG_STRING,
                    PoolEntry.TAG_METHOD_TYPE,
                    PoolEntry.TAG_MODULE,
                    PoolEntry.TAG_PACKAGE -> 3;
            case PoolEntry.TAG_METHOD_HANDLE -> 4;
            case PoolEntry.TAG_INTEGER,
                    PoolEntry.TAG_FLOAT,
                    PoolEntry.TAG_FIELDREF,
                    PoolEntry.TAG_METHODREF,
                    PoolEntry.TAG_INTERFACE_METHODREF,
                    PoolEntry.TAG_NAME_AND_TYPE,
                    PoolEntry.TAG_DYNAMIC,
                    PoolEntry.TAG_INVOKE_DYNAMIC -> 5;
            case PoolEntry.TAG_LONG, PoolEntry.TAG_DOUBLE -> 9;
            default -> throw new IllegalArgumentException("unknown kind of constant");
        };
    }

    int u1(int offset) {
        return bytes[offset] & 0xff;
    }

    int u2(int offset) {
        return (bytes[offset] & 0xff) << 8 | (bytes[offset + 1] & 0xff);
    }

    int s4(int offset) {
        return u2(offset) << 16 | u2(offset + 2);
    }

    int majorVersion() {
        return u2(6);
    }

    int poolCount() {
        return constants.length;
    }

    /** The class's name, with slashes. */
    String name() {
        return text(firstReference(u2(poolEnd + 2)));
    }

    /** The index that a constant names first: a class's name, or a method's class. */
    int firstReference(int index) {
        return u2(constants[index] + 1);
    }

    String text(int index) {
        int start = constants[index] + 1;
        try {
            return DataInputStream.readUTF(new DataInputStream(new ByteArrayInputStream(bytes, start, u2(start) + 2)));
        } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
        }
    }

    boolean textEquals(int index, String ascii) {
        return u2(constants[index] + 1) == ascii.length() && textStartsWith(index, ascii);
    }

    boolean textStartsWith(int index, String ascii) {
        int start = constants[index] + 3;
        if (u2(start - 2) < ascii.length()) return false;
        for (int i = 0; i < ascii.length(); i++) {
            if (bytes[start + i] != ascii.charAt(i)) return false;
        }
        return true;
    }

    boolean hasText(String ascii) {
        for (int index = 1; index < constants.length; index++) {
            if (bytes[constants[index]] == PoolEntry.TAG_UTF8 && textEquals(index, ascii)) return true;
        }
        return false;
    }

    /** The offset of the count of methods. */
    int methodsOffset() {
        int interfaces = poolEnd + 6;
        int fields = interfaces + 2 + 2 * u2(interfaces);
        int offset = fields + 2;
        for (int left = u2(fields); left > 0; left--) {
            offset = memberEnd(offset);
        }
        return offset;
    }

    int memberEnd(int member) {
        int offset = member + MEMBER_HEADER_SIZE + 2;
        for (int left = u2(offset - 2); left > 0; left--) {
            offset = attributeEnd(offset);
        }
        return offset;
    }

    int attributeEnd(int attribute) {
        int length = s4(attribute + 2);
        if (length < 0) throw new IllegalArgumentException("negative length of attribute");
        return attribute + ATTRIBUTE_HEADER_SIZE + length;
    }

    /** The offset of the named attribute in the table whose count is at {@code table}, or -1. */
    int findAttribute(int table, String name) {
        int offset = table + 2;
        for (int left = u2(table); left > 0; left--) {
            if (textEquals(u2(offset), name)) return offset;
            offset = attributeEnd(offset);
        }
        return -1;
    }
}
