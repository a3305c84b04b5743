package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import java.util.Arrays;

/** Decodes DELTA_BYTE_ARRAY: each value is a prefix of the previous value, followed by its own suffix. */
final class DeltaByteArrayDecoder implements ValueDecoder {
    private final DeltaBinaryPackedDecoder prefixLengths;
    private final DeltaBinaryPackedDecoder suffixLengths;
    private final ByteCursor suffixes;
    private byte[] value = new byte[64];
    private int length;

    DeltaByteArrayDecoder(ByteCursor page) {
        prefixLengths = DeltaBinaryPackedDecoder.takeFrom(page);
        suffixLengths = DeltaBinaryPackedDecoder.takeFrom(page);
        suffixes = page;
    }

    @Override
    public void read(ValueVector vector, int offset, int count) {
        BytesVector into = (BytesVector) vector;
        for (int i = offset; i < offset + count; i++) {
            advance();
            into.starts()[i] = into.append(i, value, 0, length);
            into.lengths()[i] = length;
        }
    }

    @Override
    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            advance();
        }
    }

    private void advance() {
        int prefix = (int) prefixLengths.next();
        int suffix = (int) suffixLengths.next();
        if (prefix < 0 || prefix > length) {
            throw new FormatException("a value shares more with the previous one than it has");
        }
        int from = suffixes.take(suffix);
        length = prefix + suffix;
        if (value.length < length) {
            value = Arrays.copyOf(value, Math.max(length, 2 * value.length));
        }
        System.arraycopy(suffixes.data(), from, value, prefix, suffix);
    }
}
