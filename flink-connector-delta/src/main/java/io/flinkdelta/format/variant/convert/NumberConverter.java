package io.flinkdelta.format.variant.convert;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.convert.NumberCursor.Form;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Converts numbers. An integer type accepts a number that it holds exactly. FLOAT, DOUBLE and DECIMAL accept any number
 * in their range, and round to the nearest value. DECIMAL rounds half up.
 */
class NumberConverter extends VariantConverter {
    /** A double holds every integer up to this. */
    static final long MAX_EXACT_DOUBLE = 1L << 53;

    /** The mantissa bits that a double has and a float lacks. */
    private static final long EXTRA_BITS = (1L << 29) - 1;

    final Primitive type;
    final NumberCursor number = new NumberCursor();

    NumberConverter(Context context, Primitive type) {
        super(context);
        this.type = type;
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (isLossless()) {
            return value.type() != ValueType.STRING
                    && number.moveTo(value)
                    && storeNumber(slot)
                    && isStoredExactly(slot);
        }
        return number.moveTo(value) && storeNumber(slot);
    }

    /** A float counts as its shortest decimal form, so 0.1 is stored exactly in any type that prints it so. */
    private boolean isStoredExactly(int slot) {
        if (type.kind().isInteger()) {
            return true;
        } else if (type.is(TypeKind.DECIMAL)) {
            return (number.form == Form.COMPACT && number.scale <= type.scale())
                    || number.toDecimal().stripTrailingZeros().scale() <= type.scale();
        }
        long bits = ((ValueVector) vector()).getNumber(slot);
        double stored = type.is(TypeKind.FLOAT) ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        if (number.form == Form.FLOATING) {
            return Double.compare(stored, number.floating) == 0;
        }
        String shortest = type.is(TypeKind.FLOAT)
                ? NumberOutput.toString((float) stored, true)
                : NumberOutput.toString(stored, true);
        return new BigDecimal(shortest).compareTo(number.toDecimal()) == 0;
    }

    /** Writes the number that the cursor is on, or returns false if it does not fit. */
    final boolean storeNumber(int slot) {
        return switch (type.kind()) {
            case DOUBLE -> storeDouble(slot);
            case FLOAT -> storeFloat(slot);
            case DECIMAL -> storeDecimal(slot);
            default -> storeInteger(slot);
        };
    }

    private boolean storeInteger(int slot) {
        if (number.form == Form.COMPACT) {
            long unit = PowersOfTen.ofTen(number.scale);
            return number.scale == 0
                    ? storeIfInRange(slot, number.unscaled)
                    : number.unscaled % unit == 0 && storeIfInRange(slot, number.unscaled / unit);
        } else if (number.form == Form.FLOATING) {
            long whole = (long) number.floating;
            return (double) whole == number.floating && number.floating < 0x1p63 && storeIfInRange(slot, whole);
        }
        BigDecimal exact = number.toDecimal().stripTrailingZeros();
        return exact.scale() <= 0
                && integerDigits(exact) <= type.integerDigits()
                && exact.toBigInteger().bitLength() < Long.SIZE
                && storeIfInRange(slot, exact.longValue());
    }

    private boolean storeIfInRange(int slot, long whole) {
        return type.kind().fits(whole) && store(slot, whole);
    }

    private boolean storeDouble(int slot) {
        double nearest = toDouble();
        return (Double.isFinite(nearest) || !isFinite()) && store(slot, Double.doubleToRawLongBits(nearest));
    }

    private boolean storeFloat(int slot) {
        double wide = toDouble();
        float nearest = (float) wide;
        // Rounding twice goes wrong only when the first step lands halfway between two floats.
        boolean mayBeHalfway = (Double.doubleToRawLongBits(wide) & EXTRA_BITS) == (EXTRA_BITS + 1) / 2
                || (wide != 0 && Math.abs(wide) < Float.MIN_NORMAL);
        if (mayBeHalfway && number.form != Form.FLOATING) {
            nearest = Float.parseFloat(number.toDecimal().toString());
        }
        return (Float.isFinite(nearest) || !isFinite()) && store(slot, Float.floatToRawIntBits(nearest));
    }

    private double toDouble() {
        if (number.form == Form.FLOATING) {
            return number.floating;
        }
        // A single division of exact operands is correctly rounded.
        boolean isExact = -MAX_EXACT_DOUBLE <= number.unscaled && number.unscaled <= MAX_EXACT_DOUBLE;
        return number.form == Form.COMPACT && (isExact || number.scale == 0)
                ? (double) number.unscaled / (double) PowersOfTen.ofTen(number.scale)
                : Double.parseDouble(number.toDecimal().toString());
    }

    private boolean isFinite() {
        return number.form != Form.FLOATING || Double.isFinite(number.floating);
    }

    private boolean storeDecimal(int slot) {
        if (number.form == Form.COMPACT && type.isShortDecimal()) {
            return storeShortDecimal(slot);
        } else if (!isFinite()) {
            return false;
        }
        BigDecimal exact = number.toDecimal();
        // Rounding a number with an extreme exponent would expand all of its zeros.
        if (exact.signum() == 0 || integerDigits(exact) < -type.scale()) {
            exact = BigDecimal.ZERO;
        } else if (integerDigits(exact) > type.integerDigits()) {
            return false;
        }
        BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            return false;
        } else if (vector() instanceof BytesVector longDecimals) {
            byte[] unscaled = rounded.unscaledValue().toByteArray();
            longDecimals.set(slot, unscaled, 0, unscaled.length);
            return true;
        }
        return store(slot, rounded.unscaledValue().longValue());
    }

    private boolean storeShortDecimal(int slot) {
        long bound = PowersOfTen.ofTen(type.precision());
        long unscaled = number.unscaled;
        if (number.scale <= type.scale()) {
            int added = type.scale() - number.scale;
            bound = PowersOfTen.ofTen(type.precision() - added);
            return -bound < unscaled && unscaled < bound && store(slot, unscaled * PowersOfTen.ofTen(added));
        }
        long unit = PowersOfTen.ofTen(number.scale - type.scale());
        long rounded = unscaled / unit + (2 * Math.abs(unscaled % unit) >= unit ? Long.signum(unscaled) : 0);
        return -bound < rounded && rounded < bound && store(slot, rounded);
    }

    /** Returns the number of digits before the point. It is negative if zeros follow the point, as in 0.001. */
    private static int integerDigits(BigDecimal number) {
        return number.precision() - number.scale();
    }
}
