package io.runnext.tools.report;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Packs numbers for the page's typed arrays. */
final class Columns {
    private Columns() {}

    static String ofDoubles(LongStream values) {
        double[] array = values.asDoubleStream().toArray();
        return encode(
                array.length * Double.BYTES, bytes -> bytes.asDoubleBuffer().put(array));
    }

    static String ofInts(IntStream values) {
        int[] array = values.toArray();
        return encode(array.length * Integer.BYTES, bytes -> bytes.asIntBuffer().put(array));
    }

    private static String encode(int size, Consumer<ByteBuffer> filler) {
        byte[] bytes = new byte[size];
        filler.accept(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
        return Base64.getEncoder().encodeToString(bytes);
    }
}
