package io.flinkdelta.parquet;

import io.flinkdelta.encoding.ByteCursor;
import io.flinkdelta.encoding.PhysicalType;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Micros;
import io.flinkdelta.parquet.Annotation.Meaning;
import io.flinkdelta.vector.BytesVector;
import io.flinkdelta.vector.LongVector;
import io.flinkdelta.vector.ValueVector;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, for one file, how each stored type becomes the requested one. This covers type widening
 * and wider declared types alike. No conversion rounds a number: a value that does not fit is an
 * error.
 */
final class Conversions {
    private final Calendars calendars;

    Conversions(Calendars calendars) {
        this.calendars = calendars;
    }

    Conversion between(SchemaNode leaf, Primitive wanted) {
        Type type = PhysicalType.of(leaf.element()).type();
        Annotation annotation = Annotation.of(leaf.element());
        Conversion conversion = switch (wanted.kind()) {
            case BOOLEAN -> type == Type.BOOLEAN ? Conversion.NONE : null;
            case BYTE, SHORT, INTEGER, LONG -> toInteger(type, annotation, wanted);
            case FLOAT, DOUBLE -> toFloatingPoint(type, annotation, wanted.kind());
            case DECIMAL -> DecimalConversion.of(type, annotation, wanted);
            case STRING -> isBytes(type) && annotation.meaning() == Meaning.NONE ? Conversion.NONE : null;
            case BINARY -> isBytes(type) ? Conversion.NONE : null;
            case DATE -> isDate(type, annotation) ? calendars.dates() : null;
            case TIMESTAMP, TIMESTAMP_NTZ -> toTimestamp(leaf.element(), annotation, wanted);
            case VOID, VARIANT, TIME -> null;
        };
        if (conversion == null) {
            String meaning = annotation.meaning() == Meaning.NONE ? "" : " (" + annotation.meaning() + ")";
            throw leaf.mismatch(type + meaning, wanted);
        }
        return conversion;
    }

    static boolean isBytes(Type type) {
        return type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    }

    static boolean isInteger(Type type, Annotation annotation) {
        return (type == Type.INT32 || type == Type.INT64) && annotation.isInteger();
    }

    private static boolean isDate(Type type, Annotation annotation) {
        return type == Type.INT32
                && switch (annotation.meaning()) {
                    case DATE, NONE, SIGNED -> true;
                    case UNSIGNED -> annotation.digits() < Integer.SIZE;
                    case DECIMAL, TIMESTAMP, FOREIGN -> false;
                };
    }

    /** Gives a stored integer's value, which for an unsigned one is not what its bits say. It fails beyond a long. */
    static LongUnaryOperator integerValue(Type type, Annotation annotation, Primitive wanted) {
        if (annotation.meaning() != Meaning.UNSIGNED) {
            return value -> value;
        }
        return value -> {
            if (type == Type.INT64 && value < 0) {
                throw Conversion.doesNotFit(Long.toUnsignedString(value), wanted);
            }
            return type == Type.INT64 ? value : value & 0xFFFF_FFFFL;
        };
    }

    private static @Nullable Conversion toInteger(Type type, Annotation annotation, Primitive wanted) {
        if (!isInteger(type, annotation)) {
            return null;
        }
        Kind kind = wanted.kind();
        int bits = annotation.meaning() == Meaning.SIGNED
                ? annotation.digits()
                : type == Type.INT32 ? Integer.SIZE : Long.SIZE;
        if (annotation.meaning() != Meaning.UNSIGNED && bits <= kind.bits()) {
            if (kind == Kind.LONG) {
                return type == Type.INT64 ? Conversion.NONE : Conversion::widen;
            } else if (type == Type.INT32) {
                return Conversion.NONE;
            }
        }
        return Conversion.map(integerValue(type, annotation, wanted).andThen(value -> {
            if (!kind.holds(value)) {
                throw Conversion.doesNotFit(value, wanted);
            }
            return value;
        }));
    }

    private static @Nullable Conversion toFloatingPoint(Type type, Annotation annotation, Kind kind) {
        if (type == (kind == Kind.FLOAT ? Type.FLOAT : Type.DOUBLE)) {
            return Conversion.NONE;
        }
        if (type == Type.FLOAT) {
            return Conversion.map(bits -> Double.doubleToRawLongBits(Float.intBitsToFloat((int) bits)));
        }
        if (type != Type.INT32 || !annotation.isInteger()) {
            return null;
        }
        LongUnaryOperator toBits = value -> {
            if (kind == Kind.DOUBLE) {
                return Double.doubleToRawLongBits((double) value);
            } else if ((long) (float) value != value) {
                throw Conversion.doesNotFit(value, Primitive.of(kind));
            }
            return Float.floatToRawIntBits((float) value);
        };
        return Conversion.map(integerValue(type, annotation, Primitive.of(kind)).andThen(toBits));
    }

    private @Nullable Conversion toTimestamp(SchemaElement leaf, Annotation annotation, Primitive wanted) {
        Conversion toMicros = toMicros(leaf, annotation);
        int precision = wanted.precision();
        return toMicros == null || precision >= Primitive.MICROS_PRECISION
                ? toMicros
                : toMicros.then(Conversion.map(micros -> Micros.truncate(micros, precision)));
    }

    private @Nullable Conversion toMicros(SchemaElement leaf, Annotation annotation) {
        Type type = leaf.getType();
        if (type == Type.INT96) {
            Conversion int96 = Conversions::int96ToMicros;
            return int96.then(calendars.int96Timestamps());
        }
        if (type == Type.INT32 && annotation.meaning() == Meaning.DATE) {
            Conversion widen = Conversion::widen;
            return widen.then(calendars.dates()).then(scale(Micros.PER_DAY, "days"));
        }
        // Without an annotation the unit would be a guess.
        if (type != Type.INT64 || annotation.meaning() != Meaning.TIMESTAMP) {
            return null;
        }
        Conversion scaled = switch (annotation.digits()) {
            case 3 -> scale(Micros.PER_MILLI, "milliseconds");
            case 6 -> Conversion.NONE;
            default -> Conversion.map(nanos -> Math.floorDiv(nanos, 1000));
        };
        // Spark never writes a wall time in the legacy calendar. The file tells which it is: a query may declare an
        // instant TIMESTAMP.
        return Annotation.isInstant(leaf) && annotation.digits() <= 6 ? scaled.then(calendars.timestamps()) : scaled;
    }

    private static Conversion scale(long microsPerUnit, String unit) {
        long most = Long.MAX_VALUE / microsPerUnit;
        return Conversion.map(count -> {
            if (count < -most || count > most) {
                throw Conversion.doesNotFit("of " + count + " " + unit, Primitive.of(Kind.TIMESTAMP));
            }
            return count * microsPerUnit;
        });
    }

    /**
     * An INT96 is the nanoseconds of the day and a Julian day. The sum wraps as Spark's does when
     * it writes one, so that even its extreme values come back.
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
