package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TimeScanner;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;

/**
 * Converts to DATE, TIME or a timestamp, from a value of that kind or a string that spells one. Wall-clock times and
 * instants convert to each other in UTC. Digits beyond the declared precision are dropped.
 */
class TimeConverter extends VariantConverter {
    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int NANOS_PER_MILLI = 1_000_000;

    final Primitive type;

    /** The nanoseconds that the last declared digit stands for. */
    private final int unit;

    private final TimeScanner text = new TimeScanner();

    TimeConverter(Context context, Primitive type) {
        super(context);
        this.type = type;
        unit = (int) PowersOfTen.ofTen(9 - type.precision());
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (isLossless() && !isOfOwnKind(value.type(), type)) {
            return false;
        }
        long count = value.bits();
        return switch (value.type()) {
            case STRING -> parse(slot, value.data(), TrimmedString.start(value), TrimmedString.end(value));
            case DATE -> type.is(TypeKind.DATE) && store(slot, count);
            case TIME -> type.is(TypeKind.TIME) && storeCount(slot, count, 1_000_000);
            case TIMESTAMP, TIMESTAMP_NTZ -> type.kind().isTimestamp() && storeCount(slot, count, 1_000_000);
            case TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS ->
                type.kind().isTimestamp() && storeCount(slot, count, NANOS_PER_SECOND);
            default -> false;
        };
    }

    /** Whether a stored time needs no zone to become the declared type. */
    static boolean isOfOwnKind(ValueType stored, Primitive declared) {
        return switch (stored) {
            case DATE -> declared.is(TypeKind.DATE);
            case TIME -> declared.is(TypeKind.TIME);
            case TIMESTAMP, TIMESTAMP_NANOS -> declared.is(TypeKind.TIMESTAMP);
            case TIMESTAMP_NTZ, TIMESTAMP_NTZ_NANOS -> declared.is(TypeKind.TIMESTAMP_NTZ);
            default -> false;
        };
    }

    private boolean parse(int slot, byte[] utf8, int start, int end) {
        if (type.is(TypeKind.DATE)) {
            return text.scanDate(utf8, start, end)
                    && TypeKind.INTEGER.fits(text.epochDay())
                    && store(slot, text.epochDay());
        }
        boolean isSpelled =
                type.is(TypeKind.TIME) ? text.scanTime(utf8, start, end) : text.scanTimestamp(utf8, start, end);
        return isSpelled && storeTime(slot, text.epochSecond(), text.nanos());
    }

    final boolean storeCount(int slot, long count, int perSecond) {
        int nanos = Math.floorMod(count, perSecond) * (NANOS_PER_SECOND / perSecond);
        return storeTime(slot, Math.floorDiv(count, perSecond), nanos);
    }

    final boolean storeTime(int slot, long seconds, int allNanos) {
        int nanos = allNanos - allNanos % unit;
        long millis = seconds * 1000 + nanos / NANOS_PER_MILLI;
        if (nanos != allNanos && isLossless()) {
            return false;
        } else if (type.is(TypeKind.TIME)) {
            return store(slot, millis);
        } else if (vector() instanceof BytesVector precise) {
            precise.setTimestamp(slot, millis, nanos % NANOS_PER_MILLI);
            return true;
        }
        long micros = seconds * Micros.PER_SECOND + nanos / 1000;
        boolean hasWrapped = Math.floorDiv(micros, Micros.PER_SECOND) != seconds;
        return !hasWrapped && store(slot, micros);
    }
}
