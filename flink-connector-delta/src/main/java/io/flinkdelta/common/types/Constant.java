package io.flinkdelta.common.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.types.ColumnType.Primitive;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One typed value, in the form that a column vector of its type holds.
 *
 * <ul>
 *   <li>{@link OfInt}: a boolean (0 or 1), a byte, a short, an integer, a date's epoch day, a
 *       float's bits.
 *   <li>{@link OfLong}: a long, a timestamp's epoch microseconds, a double's bits, the unscaled
 *       value of a decimal of up to 18 digits.
 *   <li>{@link OfBytes}: a binary, a string's UTF-8, the big-endian unscaled value of a longer
 *       decimal.
 * </ul>
 */
@Internal
public sealed interface Constant extends Serializable {
    Constant NULL = new Null();

    /** Returns the FLOAT or DOUBLE that is nearest to the value. */
    static Constant floating(double value, Primitive type) {
        return type.is(TypeKind.FLOAT)
                ? new OfInt(Float.floatToIntBits((float) value))
                : new OfLong(Double.doubleToLongBits(value));
    }

    /**
     * An integer, or the unscaled value of a decimal.
     *
     * @throws ArithmeticException if the type's vector cannot hold it
     */
    static Constant exact(BigInteger unscaled, Primitive type) {
        if (type.is(TypeKind.LONG) || type.isShortDecimal()) {
            return new OfLong(unscaled.longValueExact());
        }
        return type.is(TypeKind.DECIMAL) ? new OfBytes(unscaled.toByteArray()) : new OfInt(unscaled.intValueExact());
    }

    static Constant utf8(String text) {
        return new OfBytes(text.getBytes(UTF_8));
    }

    /** The value of an {@link OfInt} or an {@link OfLong}. */
    static long number(Constant constant) {
        return constant instanceof OfInt narrow ? narrow.value() : ((OfLong) constant).value();
    }

    /** The value of an {@link OfBytes}. */
    static byte[] bytes(Constant constant) {
        return ((OfBytes) constant).value();
    }

    /** SQL's NULL, of any type. */
    record Null() implements Constant {}

    /** A value of up to 32 bits. */
    record OfInt(int value) implements Constant {}

    /** A value of 64 bits. */
    record OfLong(long value) implements Constant {}

    /** A value of any length. The array must not be modified. */
    @SuppressWarnings("ArrayRecordComponent")
    record OfBytes(byte[] value) implements Constant {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof OfBytes that && Arrays.equals(value, that.value);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(value);
        }

        @Override
        public String toString() {
            return "OfBytes[" + HexFormat.of().formatHex(value) + "]";
        }
    }
}
