package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.variant.binary.ValueType;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Converts a whole shredded column at once, where a {@link VariantConverter} would only copy or scale each value. It
 * gives the same results, or declines the batch.
 */
@Internal
public final class BulkConverter {
    private static final BulkConverter SAME = new BulkConverter(Long.MIN_VALUE, Long.MAX_VALUE, 1, false);

    /** The range of stored values that this converter accepts. */
    private final long min;

    private final long max;

    /** Values are multiplied by this factor, or divided by it if they become doubles. */
    private final long factor;

    private final boolean toDouble;

    private BulkConverter(long min, long max, long factor, boolean toDouble) {
        this.min = min;
        this.max = max;
        this.factor = factor;
        this.toDouble = toDouble;
    }

    /** Returns null if the two types have no bulk conversion. The scale is that of a stored decimal. */
    public static @Nullable BulkConverter between(ValueType stored, int scale, Primitive declared, VariantRules rules) {
        boolean isSame = switch (stored) {
            case BOOLEAN -> declared.is(TypeKind.BOOLEAN);
            case INT8, INT16, INT32 -> declared.is(TypeKind.INTEGER) || declared.is(TypeKind.LONG);
            case INT64 -> declared.is(TypeKind.LONG);
            case FLOAT -> declared.is(TypeKind.FLOAT);
            case DOUBLE -> declared.is(TypeKind.DOUBLE);
            case DATE -> declared.is(TypeKind.DATE);
            case BINARY -> declared.is(TypeKind.BINARY);
            case STRING -> declared.equals(Primitive.of(TypeKind.STRING));
            case TIMESTAMP, TIMESTAMP_NTZ ->
                declared.kind().isTimestamp()
                        && declared.precision() == Primitive.MICROS_PRECISION
                        && BoundsConverter.keepsMicros(stored, declared, rules);
            default -> false;
        };
        boolean isCompact = stored.isInteger() || stored == ValueType.DECIMAL4 || stored == ValueType.DECIMAL8;
        return isSame ? SAME : isCompact ? fromCompact(scale, declared, rules) : null;
    }

    private static @Nullable BulkConverter fromCompact(int scale, Primitive declared, VariantRules rules) {
        if (declared.kind().isInteger() && scale == 0) {
            long max = Long.MAX_VALUE >> (Long.SIZE - declared.kind().bits());
            return new BulkConverter(-max - 1, max, 1, false);
        } else if (declared.isShortDecimal() && scale <= declared.scale()) {
            int added = declared.scale() - scale;
            long max = PowersOfTen.ofTen(declared.precision() - added) - 1;
            return new BulkConverter(-max, max, PowersOfTen.ofTen(added), false);
        } else if (declared.is(TypeKind.DOUBLE)) {
            // A double keeps every decimal of 15 digits.
            long max = rules.isLossless() ? PowersOfTen.ofTen(15) : NumberConverter.MAX_EXACT_DOUBLE;
            return new BulkConverter(-max, max, PowersOfTen.ofTen(scale), true);
        }
        return null;
    }

    /**
     * Converts the first {@code size} slots, or returns false and changes nothing. If both vectors are of one class,
     * they must be the same object.
     */
    public boolean apply(ValueVector from, ValueVector to, int size) {
        if (this != SAME && !isInRange(from, size)) {
            return false;
        }
        to.reserve(size);
        if (from != to) {
            copy(from, to, size);
        }
        if (toDouble) {
            long[] values = ((LongVector) to).values();
            for (int i = 0; i < size; i++) {
                values[i] = Double.doubleToRawLongBits((double) values[i] / (double) factor);
            }
        } else if (factor != 1) {
            long[] values = ((LongVector) to).values();
            for (int i = 0; i < size; i++) {
                values[i] *= factor;
            }
        }
        return true;
    }

    private boolean isInRange(ValueVector from, int size) {
        if (from instanceof LongVector longs && !from.mayHaveNulls()) {
            // This is the usual case, so its loop has no branches. A difference that overflows is negative too.
            long[] values = longs.values();
            long outside = 0;
            for (int i = 0; i < size; i++) {
                outside |= (values[i] - min) | (max - values[i]);
            }
            return outside >= 0;
        }
        boolean isOutside = false;
        for (int i = 0; i < size; i++) {
            long value = from.getNumber(i);
            isOutside |= (value < min || value > max) && !from.isNull(i);
        }
        return !isOutside;
    }

    private static void copy(ValueVector from, ValueVector to, int size) {
        to.copyNulls(from, size);
        if (from instanceof LongVector longs) {
            int[] values = ((IntVector) to).values();
            for (int i = 0; i < size; i++) {
                values[i] = (int) longs.get(i);
            }
        } else {
            long[] values = ((LongVector) to).values();
            for (int i = 0; i < size; i++) {
                values[i] = ((IntVector) from).get(i);
            }
        }
    }
}
