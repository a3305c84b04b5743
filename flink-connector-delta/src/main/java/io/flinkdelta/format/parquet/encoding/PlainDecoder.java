package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Decodes PLAIN: the values one after another, little-endian. */
final class PlainDecoder implements ValueDecoder {
    private final PhysicalType physical;
    private final ByteCursor page;
    private long booleansRead;

    PlainDecoder(PhysicalType physical, ByteCursor page) {
        this.physical = physical;
        this.page = page;
    }

    @Override
    public void read(ValueVector into, int offset, int count) {
        switch (physical.type()) {
            case BOOLEAN -> readBooleans(((IntVector) into).values(), offset, count);
            case INT32, FLOAT -> take(count).asIntBuffer().get(((IntVector) into).values(), offset, count);
            case INT64, DOUBLE -> take(count).asLongBuffer().get(((LongVector) into).values(), offset, count);
            case INT96, FIXED_LEN_BYTE_ARRAY -> readFixed((BytesVector) into, offset, count);
            case BYTE_ARRAY -> readByteArrays((BytesVector) into, offset, count);
        }
    }

    @Override
    public void skip(int count) {
        switch (physical.type()) {
            case BOOLEAN -> booleansRead += count;
            case BYTE_ARRAY -> {
                for (int i = 0; i < count; i++) {
                    page.take(page.readInt());
                }
            }
            default -> page.take((long) count * physical.width());
        }
    }

    private ByteBuffer take(int count) {
        int start = page.take((long) count * physical.width());
        return ByteBuffer.wrap(page.data(), start, count * physical.width()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void readBooleans(int[] values, int offset, int count) {
        int start = page.copy().take((booleansRead + count + 7) / 8);
        byte[] data = page.data();
        for (int i = 0; i < count; i++) {
            long bit = booleansRead + i;
            values[offset + i] = (data[start + (int) (bit >>> 3)] >>> (bit & 7)) & 1;
        }
        booleansRead += count;
    }

    private void readFixed(BytesVector into, int offset, int count) {
        int width = physical.width();
        int from = page.take((long) count * width);
        int to = into.append(offset, page.data(), from, count * width);
        int[] starts = into.starts();
        for (int i = 0; i < count; i++) {
            starts[offset + i] = to + i * width;
        }
        Arrays.fill(into.lengths(), offset, offset + count, width);
    }

    /** Copies the values together with the length prefixes between them, so that one copy is enough. */
    private void readByteArrays(BytesVector into, int offset, int count) {
        int from = page.position();
        int shift = into.allocate(offset, 0) - from;
        int[] starts = into.starts();
        int[] lengths = into.lengths();
        for (int i = offset; i < offset + count; i++) {
            int length = page.readInt();
            starts[i] = page.take(length) + shift;
            lengths[i] = length;
        }
        into.append(offset, page.data(), from, page.position() - from);
    }
}
