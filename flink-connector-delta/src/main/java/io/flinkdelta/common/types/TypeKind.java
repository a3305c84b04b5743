package io.flinkdelta.common.types;

import java.util.Locale;
import org.apache.flink.annotation.Internal;

/** The types that have no children. */
@Internal
public enum TypeKind {
    BOOLEAN,
    BYTE,
    SHORT,
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    VOID,
    VARIANT,
    /** Milliseconds of the day. No table column has this type, but a Variant value can be converted to it. */
    TIME;

    /** The name in a Delta schema. Stored state uses it too. */
    public String deltaName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isInteger() {
        return this == BYTE || this == SHORT || this == INTEGER || this == LONG;
    }

    public boolean isTimestamp() {
        return this == TIMESTAMP || this == TIMESTAMP_NTZ;
    }

    /** The width of an integer kind. */
    public int bits() {
        return switch (this) {
            case BYTE -> 8;
            case SHORT -> 16;
            case INTEGER -> 32;
            case LONG -> 64;
            default -> throw new IllegalStateException(this + " is not an integer kind");
        };
    }

    /** Whether the value is in the range of this integer kind. */
    public boolean fits(long value) {
        int unused = Long.SIZE - bits();
        return value << unused >> unused == value;
    }
}
