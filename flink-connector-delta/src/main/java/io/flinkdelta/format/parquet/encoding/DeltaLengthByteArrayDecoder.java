package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;

/** Decodes DELTA_LENGTH_BYTE_ARRAY: all the lengths, then all the bytes. */
final class DeltaLengthByteArrayDecoder implements ValueDecoder {
    private final DeltaBinaryPackedDecoder encodedLengths;
    private final ByteCursor bytes;

    DeltaLengthByteArrayDecoder(ByteCursor page) {
        encodedLengths = DeltaBinaryPackedDecoder.takeFrom(page);
        bytes = page;
    }

    @Override
    public void read(ValueVector vector, int offset, int count) {
        BytesVector into = (BytesVector) vector;
        int[] starts = into.starts();
        int[] lengths = into.lengths();
        encodedLengths.read(lengths, offset, count);
        int from = bytes.position();
        int shift = into.allocate(offset, 0) - from;
        for (int i = offset; i < offset + count; i++) {
            starts[i] = bytes.take(lengths[i]) + shift;
        }
        into.append(offset, bytes.data(), from, bytes.position() - from);
    }

    @Override
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            int length = (int) encodedLengths.next();
            bytes.take(length);
        }
    }
}
