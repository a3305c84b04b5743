package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.ValueVector;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Decodes the non-null values of one page. */
@Internal
public interface ValueDecoder {

    /**
     * Writes the next {@code count} values from {@code offset} on. The vector has room for them.
     */
    void read(ValueVector into, int offset, int count);

    /** Skips the next values. */
    void skip(int count);

    /** Creates the decoder for a data page. Fails if the format does not allow the encoding for the type. */
    static ValueDecoder of(Encoding encoding, PhysicalType physical, ByteCursor page, @Nullable Dictionary dictionary) {
        Type type = physical.type();
        ValueDecoder decoder = switch (encoding) {
            case PLAIN -> new PlainDecoder(physical, page);
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
                if (dictionary == null) {
                    throw new FormatException("a page refers to a missing dictionary");
                }
                yield dictionary.decoder(page);
            }
            case RLE -> type == Type.BOOLEAN ? rleBooleans(page) : null;
            case DELTA_BINARY_PACKED ->
                type == Type.INT32 || type == Type.INT64 ? new DeltaBinaryPackedDecoder(page) : null;
            case DELTA_LENGTH_BYTE_ARRAY -> type == Type.BYTE_ARRAY ? new DeltaLengthByteArrayDecoder(page) : null;
            case DELTA_BYTE_ARRAY ->
                type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY ? new DeltaByteArrayDecoder(page) : null;
            case BYTE_STREAM_SPLIT -> physical.width() > 0 ? new ByteStreamSplitDecoder(physical, page) : null;
            case BIT_PACKED -> null;
        };
        if (decoder == null) {
            throw new FormatException("the encoding " + encoding + " is not defined for " + type);
        }
        return decoder;
    }

    private static ValueDecoder rleBooleans(ByteCursor page) {
        RleDecoder bits = new RleDecoder(page.slice(page.readInt()), 1);
        return new ValueDecoder() {
            @Override
            public void read(ValueVector into, int offset, int count) {
                bits.read(((IntVector) into).values(), offset, count);
            }

            @Override
            public void skip(int count) {
                bits.skip(count);
            }
        };
    }
}
