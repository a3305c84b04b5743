package io.flinkdelta.format.variant.binary;

import io.flinkdelta.common.error.UnsupportedException;
import java.util.UUID;
import org.apache.flink.annotation.Internal;

/** The types of the Variant encoding. */
@Internal
public enum ValueType {
    NULL(0, 0),
    /** The id is that of true. False has the next id. */
    BOOLEAN(1, 0),
    INT8(3, 1),
    INT16(4, 2),
    INT32(5, 4),
    INT64(6, 8),
    DOUBLE(7, 8),
    DECIMAL4(8, 5),
    DECIMAL8(9, 9),
    DECIMAL16(10, 17),
    DATE(11, 4),
    TIMESTAMP(12, 8),
    TIMESTAMP_NTZ(13, 8),
    FLOAT(14, 4),
    BINARY(15, 4),
    STRING(16, 4),
    TIME(17, 8),
    TIMESTAMP_NANOS(18, 8),
    TIMESTAMP_NTZ_NANOS(19, 8),
    UUID(20, 16),
    OBJECT(-1, 0),
    ARRAY(-1, 0);

    static final int FALSE_ID = 2;

    private static final ValueType[] BY_ID = new ValueType[UUID.id + 1];

    static {
        for (ValueType type : values()) {
            if (type.id >= 0) {
                BY_ID[type.id] = type;
            }
        }
        BY_ID[FALSE_ID] = BOOLEAN;
    }

    /** A primitive's id in its header. */
    final int id;

    /** How many bytes always follow that header. */
    final int width;

    ValueType(int id, int width) {
        this.id = id;
        this.width = width;
    }

    static ValueType withId(int id) {
        if (id >= BY_ID.length) {
            throw UnsupportedException.feature("it holds a value of the unknown type " + id);
        }
        return BY_ID[id];
    }

    public boolean isInteger() {
        return id >= INT8.id && id <= INT64.id;
    }

    public boolean isDecimal() {
        return this == DECIMAL4 || this == DECIMAL8 || this == DECIMAL16;
    }

    /** Whether Flink's VARIANT lacks this type, and so holds its text instead. */
    public boolean isStringInFlink() {
        return id >= TIME.id;
    }

    public boolean isContainer() {
        return this == OBJECT || this == ARRAY;
    }
}
