package io.flinkdelta.format.parquet.encoding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * How a column's values are stored.
 *
 * @param width the bytes of one plain value; 0 for BOOLEAN and BYTE_ARRAY
 */
@Internal
public record PhysicalType(Type type, int width) {

    public static PhysicalType of(SchemaElement column) {
        Type type = column.getType();
        if (type == null || (type == Type.FIXED_LEN_BYTE_ARRAY && column.getType_length() <= 0)) {
            throw new FormatException("column `" + column.getName() + "` has no valid type");
        }
        return new PhysicalType(
                type,
                switch (type) {
                    case BOOLEAN, BYTE_ARRAY -> 0;
                    case INT32, FLOAT -> 4;
                    case INT64, DOUBLE -> 8;
                    case INT96 -> 12;
                    case FIXED_LEN_BYTE_ARRAY -> column.getType_length();
                });
    }

    /** Creates a vector of the class that this type's decoders write to. */
    public ValueVector newVector() {
        return switch (type) {
            case BOOLEAN, INT32, FLOAT -> new IntVector();
            case INT64, DOUBLE -> new LongVector();
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BytesVector(0);
        };
    }

    /** Decodes a minimum or maximum. Statistics use the PLAIN encoding, but without a byte array's length prefix. */
    public ValueVector decodeStatistic(byte[] bytes) {
        if (type != Type.BYTE_ARRAY && bytes.length != Math.max(1, width)) {
            throw new FormatException("a statistic has the wrong length");
        }
        ValueVector vector = newVector();
        PhysicalType sized = type == Type.BYTE_ARRAY ? new PhysicalType(Type.FIXED_LEN_BYTE_ARRAY, bytes.length) : this;
        new PlainDecoder(sized, new ByteCursor(bytes, 0, bytes.length)).read(vector, 0, 1);
        return vector;
    }
}
