package io.flinkdelta.format.parquet.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.encoding.PhysicalType;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation.Category;
import java.util.function.LongUnaryOperator;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each stored type of one file is converted to the requested type. This covers both type widening and wider
 * declared types. No conversion rounds a number: a value that does not fit is an error.
 */
@Internal
public final class ConversionFactory {
    private final CalendarRebase calendars;

    public ConversionFactory(CalendarRebase calendars) {
        this.calendars = calendars;
    }

    public ValueConversion between(SchemaNode leaf, Primitive wanted) {
        Type type = PhysicalType.of(leaf.element()).type();
        TypeAnnotation annotation = TypeAnnotation.of(leaf.element());
        ValueConversion conversion = switch (wanted.kind()) {
            case BOOLEAN -> type == Type.BOOLEAN ? ValueConversion.NONE : null;
            case BYTE, SHORT, INTEGER, LONG -> toInteger(type, annotation, wanted);
            case FLOAT, DOUBLE -> toFloatingPoint(type, annotation, wanted.kind());
            case DECIMAL -> DecimalConversion.of(type, annotation, wanted);
            case STRING -> isBytes(type) && annotation.category() == Category.NONE ? ValueConversion.NONE : null;
            case BINARY -> isBytes(type) ? ValueConversion.NONE : null;
            case DATE -> isDate(type, annotation) ? calendars.dates() : null;
            case TIMESTAMP, TIMESTAMP_NTZ -> toTimestamp(leaf.element(), annotation, wanted);
            case VOID, VARIANT, TIME -> null;
        };
        if (conversion == null) {
            String meaning = annotation.category() == Category.NONE ? "" : " (" + annotation.category() + ")";
            throw leaf.mismatch(type + meaning, wanted);
        }
        return conversion;
    }

    public static boolean isBytes(Type type) {
        return type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    }

    static boolean isInteger(Type type, TypeAnnotation annotation) {
        return (type == Type.INT32 || type == Type.INT64) && annotation.isInteger();
    }

    private static boolean isDate(Type type, TypeAnnotation annotation) {
        return type == Type.INT32
                && switch (annotation.category()) {
                    case DATE, NONE, SIGNED -> true;
                    case UNSIGNED -> annotation.digits() < Integer.SIZE;
                    case DECIMAL, TIMESTAMP, OTHER -> false;
                };
    }

    /**
     * Returns a function from an integer's stored bits to its value. The two differ for unsigned types. The function
     * fails on a value that exceeds a long.
     */
    static LongUnaryOperator integerValue(Type type, TypeAnnotation annotation, Primitive wanted) {
        if (annotation.category() != Category.UNSIGNED) {
            return value -> value;
        }
        return value -> {
            if (type == Type.INT64 && value < 0) {
                throw ValueConversion.doesNotFit(Long.toUnsignedString(value), wanted);
            }
            return type == Type.INT64 ? value : value & 0xFFFF_FFFFL;
        };
    }

    private static @Nullable ValueConversion toInteger(Type type, TypeAnnotation annotation, Primitive wanted) {
        if (!isInteger(type, annotation)) {
            return null;
        }
        TypeKind kind = wanted.kind();
        int bits = annotation.category() == Category.SIGNED
                ? annotation.digits()
                : type == Type.INT32 ? Integer.SIZE : Long.SIZE;
        if (annotation.category() != Category.UNSIGNED && bits <= kind.bits()) {
            if (kind == TypeKind.LONG) {
                return type == Type.INT64 ? ValueConversion.NONE : ValueConversion::widen;
            } else if (type == Type.INT32) {
                return ValueConversion.NONE;
            }
        }
        return ValueConversion.map(integerValue(type, annotation, wanted).andThen(value -> {
            if (!kind.fits(value)) {
                throw ValueConversion.doesNotFit(value, wanted);
            }
            return value;
        }));
    }

    private static @Nullable ValueConversion toFloatingPoint(Type type, TypeAnnotation annotation, TypeKind kind) {
        if (type == (kind == TypeKind.FLOAT ? Type.FLOAT : Type.DOUBLE)) {
            return ValueConversion.NONE;
        }
        if (type == Type.FLOAT) {
            return ValueConversion.map(bits -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits)));
        }
        if (type != Type.INT32 || !annotation.isInteger()) {
            return null;
        }
        LongUnaryOperator toBits = value -> {
            if (kind == TypeKind.DOUBLE) {
                return Double.doubleToRawLongBits((double) value);
            } else if ((long) (float) value != value) {
                throw ValueConversion.doesNotFit(value, Primitive.of(kind));
            }
            return Float.floatToRawIntBits((float) value);
        };
        return ValueConversion.map(
                integerValue(type, annotation, Primitive.of(kind)).andThen(toBits));
    }

    private @Nullable ValueConversion toTimestamp(SchemaElement leaf, TypeAnnotation annotation, Primitive wanted) {
        ValueConversion toMicros = toMicros(leaf, annotation);
        int precision = wanted.precision();
        return toMicros == null || precision >= Primitive.MICROS_PRECISION
                ? toMicros
                : toMicros.then(ValueConversion.map(micros -> Micros.truncate(micros, precision)));
    }

    private @Nullable ValueConversion toMicros(SchemaElement leaf, TypeAnnotation annotation) {
        Type type = leaf.getType();
        if (type == Type.INT96) {
            ValueConversion int96 = ConversionFactory::int96ToMicros;
            return int96.then(calendars.int96Timestamps());
        }
        if (type == Type.INT32 && annotation.category() == Category.DATE) {
            ValueConversion widen = ValueConversion::widen;
            return widen.then(calendars.dates()).then(scale(Micros.PER_DAY, "days"));
        }
        // Without an annotation the unit would be a guess.
        if (type != Type.INT64 || annotation.category() != Category.TIMESTAMP) {
            return null;
        }
        ValueConversion scaled = switch (annotation.digits()) {
            case 3 -> scale(Micros.PER_MILLI, "milliseconds");
            case 6 -> ValueConversion.NONE;
            default -> ValueConversion.map(nanos -> Math.floorDiv(nanos, 1000));
        };
        // Spark never writes a wall-clock time in the legacy calendar. The file's annotation decides which kind this
        // is, because a query may declare an instant as TIMESTAMP.
        return TypeAnnotation.isInstant(leaf) && annotation.digits() <= 6
                ? scaled.then(calendars.timestamps())
                : scaled;
    }

    private static ValueConversion scale(long microsPerUnit, String unit) {
        long most = Long.MAX_VALUE / microsPerUnit;
        return ValueConversion.map(count -> {
            if (count < -most || count > most) {
                throw ValueConversion.doesNotFit("of " + count + " " + unit, Primitive.of(TypeKind.TIMESTAMP));
            }
            return count * microsPerUnit;
        });
    }

    /**
     * An INT96 holds the nanoseconds of the day and a Julian day number. The sum overflows in the same way as in
     * Spark's writer, so extreme values round-trip.
     */
    private static void int96ToMicros(ValueVector from, ValueVector to, int count) {
        long julianEpochDay = 2_440_588;
        BytesVector stored = (BytesVector) from;
        byte[] data = stored.data();
        int[] starts = stored.starts();
        long[] micros = ((LongVector) to).values();
        for (int i = 0; i < count; i++) {
            long nanos = ByteCursor.longAt(data, starts[i]);
            long days = ByteCursor.intAt(data, starts[i] + Long.BYTES) - julianEpochDay;
            micros[i] = days * Micros.PER_DAY + Math.floorDiv(nanos, 1000);
        }
    }
}
