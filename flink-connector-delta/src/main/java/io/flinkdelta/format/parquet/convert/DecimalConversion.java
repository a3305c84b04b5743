package io.flinkdelta.format.parquet.convert;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation.Category;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads decimals, and integers that were widened to decimals, in any of their physical types. */
final class DecimalConversion {
    private DecimalConversion() {}

    /** Returns null if the stored type is not a number, or has a larger scale than the wanted type. */
    static @Nullable ValueConversion of(Type type, TypeAnnotation annotation, Primitive wanted) {
        boolean isBytes = ConversionFactory.isBytes(type);
        Primitive stored;
        boolean isUnsignedLong = type == Type.INT64 && annotation.category() == Category.UNSIGNED;
        if (annotation.category() == Category.DECIMAL && (isBytes || type == Type.INT32 || type == Type.INT64)) {
            stored = Primitive.decimal(annotation.digits(), annotation.scale());
        } else if (ConversionFactory.isInteger(type, annotation)) {
            stored = Primitive.decimal(type == Type.INT32 ? 10 : isUnsignedLong ? 20 : 19, 0);
        } else {
            return null;
        }
        if (stored.scale() < 0 || stored.scale() > wanted.scale()) {
            return null;
        }
        LongUnaryOperator value = ConversionFactory.integerValue(type, annotation, wanted);
        if (!wanted.isShortDecimal()) {
            ValueConversion toBytes = isBytes
                    ? ValueConversion.NONE
                    : isUnsignedLong ? DecimalConversion::unsignedToBytes : numbersToBytes(value);
            return toBytes.then((from, to, count) -> check((BytesVector) to, count, stored, wanted));
        }
        ValueConversion toLongs;
        if (isBytes) {
            toLongs = (from, to, count) -> bytesToLongs(from, to, count, wanted);
        } else if (annotation.category() == Category.UNSIGNED) {
            toLongs = ValueConversion.map(value);
        } else {
            toLongs = type == Type.INT32 ? ValueConversion::widen : ValueConversion.NONE;
        }
        return stored.scale() == wanted.scale() && stored.widensTo(wanted)
                ? toLongs
                : toLongs.then(rescale(stored.scale(), wanted));
    }

    private static ValueConversion rescale(int storedScale, Primitive wanted) {
        long factor = BigInteger.TEN.pow(wanted.scale() - storedScale).longValueExact();
        long bound = BigInteger.TEN.pow(wanted.precision()).longValueExact() / factor;
        return ValueConversion.map(unscaled -> {
            if (unscaled <= -bound || unscaled >= bound) {
                throw ValueConversion.doesNotFit(BigDecimal.valueOf(unscaled, storedScale), wanted);
            }
            return unscaled * factor;
        });
    }

    private static void bytesToLongs(ValueVector from, ValueVector to, int count, Primitive wanted) {
        BytesVector stored = (BytesVector) from;
        byte[] data = stored.data();
        long[] values = ((LongVector) to).values();
        for (int i = 0; i < count; i++) {
            int start = stored.starts()[i];
            int end = start + length(stored, i);
            long value = data[start];
            for (int at = start + 1; at < end; at++) {
                if (value << 8 >> 8 != value) {
                    throw ValueConversion.doesNotFit("of over 64 bits", wanted);
                }
                value = value << 8 | (data[at] & 0xFF);
            }
            values[i] = value;
        }
    }

    private static ValueConversion numbersToBytes(LongUnaryOperator value) {
        return (from, to, count) -> {
            BytesVector into = (BytesVector) to;
            int start = into.allocate(0, count * Long.BYTES);
            ByteBuffer bytes = ByteBuffer.wrap(into.data(), start, count * Long.BYTES);
            for (int i = 0; i < count; i++) {
                into.starts()[i] = bytes.position();
                into.lengths()[i] = Long.BYTES;
                bytes.putLong(value.applyAsLong(ValueConversion.numberAt(from, i)));
            }
        };
    }

    /** A leading zero byte keeps the highest bit from being a sign. */
    private static void unsignedToBytes(ValueVector from, ValueVector to, int count) {
        int width = 1 + Long.BYTES;
        long[] values = ((LongVector) from).values();
        BytesVector into = (BytesVector) to;
        int start = into.allocate(0, count * width);
        ByteBuffer bytes = ByteBuffer.wrap(into.data(), start, count * width);
        for (int i = 0; i < count; i++) {
            into.starts()[i] = bytes.position();
            into.lengths()[i] = width;
            bytes.put((byte) 0).putLong(values[i]);
        }
    }

    /** Checks the values now, while the file is known. Otherwise a getter would fail later without naming the file. */
    private static void check(BytesVector values, int count, Primitive stored, Primitive wanted) {
        values.setScale(stored.scale());
        values.setNoNulls();
        int digits = wanted.integerDigits() + stored.scale();
        // Any value of up to this many bits fits, as 2^3.3 is below 10.
        int safeBits = digits * 33 / 10;
        for (int i = 0; i < count; i++) {
            if (significantBits(values, i) > safeBits && values.getDecimal(i).precision() > digits) {
                throw ValueConversion.doesNotFit(values.getDecimal(i), wanted);
            }
        }
    }

    /** An upper bound on the bits of the value's magnitude. */
    private static int significantBits(BytesVector values, int index) {
        byte[] data = values.data();
        int start = values.starts()[index];
        int end = start + length(values, index);
        int sign = data[start] >> 7;
        while (start < end && data[start] == sign) {
            start++;
        }
        return (end - start) * 8 + 1;
    }

    private static int length(BytesVector values, int index) {
        int length = values.lengths()[index];
        if (length == 0) {
            throw new FormatException("a decimal has no bytes");
        }
        return length;
    }
}
