package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.convert.NumberCursor.Form;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Casts to a numeric type as Spark does. An integer type drops a fraction, a boolean is 0 or 1, and an instant is its
 * seconds since 1970.
 */
final class NumberCast extends NumberConverter {
    private static final Pattern INTEGER = Pattern.compile("[+-]?+\\d++");

    /** Java's syntax of a float. It is checked first, because an exception for each word would be slow. */
    private static final Pattern FLOATING = Pattern.compile(
            "[+-]?+(?:(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[+-]?+\\d++)?+|0x(?:\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)p[+-]?+\\d++)[fd]?+",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?+(?:\\p{Nd}++\\.?+\\p{Nd}*+|\\.\\p{Nd}++)(?:[eE][+-]?+\\p{Nd}{1,8})?+");

    NumberCast(Context context, Primitive type) {
        super(context, type);
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        if (!moveTo(value)) {
            return false;
        } else if (type.kind().isInteger()) {
            dropFraction();
        } else if (type.is(TypeKind.FLOAT) && number.form == Form.FLOATING) {
            // A double beyond a float's range becomes infinite.
            number.setFloating((float) number.floating);
        }
        return storeNumber(slot);
    }

    private boolean moveTo(ValueCursor value) {
        switch (value.type()) {
            case BOOLEAN -> number.setCompact(value.bits(), 0);
            case TIMESTAMP -> {
                if (type.kind().isInteger()) {
                    number.setCompact(Math.floorDiv(value.bits(), Micros.PER_SECOND), 0);
                } else {
                    number.setFloating((double) value.bits() / Micros.PER_SECOND);
                }
            }
            case STRING -> {
                String text = TrimmedString.withoutControls(value);
                return text.length() <= NumberCursor.MAX_CHARACTERS
                        && (type.kind().isInteger()
                                ? parseExact(INTEGER, text)
                                : type.is(TypeKind.DECIMAL) ? parseExact(DECIMAL, text) : parseFloating(text));
            }
            default -> {
                return number.moveTo(value);
            }
        }
        return true;
    }

    private void dropFraction() {
        if (number.form == Form.BIG) {
            number.setBig(number.toDecimal().setScale(0, RoundingMode.DOWN));
        } else if (number.form == Form.COMPACT) {
            if (number.scale > 0) {
                number.setCompact(number.unscaled / PowersOfTen.ofTen(number.scale), 0);
            }
        } else if (Math.abs(number.floating) <= 0x1p63) {
            number.setCompact((long) number.floating, 0);
        }
    }

    private boolean parseExact(Pattern syntax, String text) {
        if (!syntax.matcher(text).matches()) {
            return false;
        }
        number.setBig(new BigDecimal(text));
        return true;
    }

    private boolean parseFloating(String text) {
        if (FLOATING.matcher(text).matches() || text.equals("+NaN") || text.equals("-NaN")) {
            number.setFloating(type.is(TypeKind.FLOAT) ? Float.parseFloat(text) : Double.parseDouble(text));
            return true;
        }
        switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> number.setFloating(Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> number.setFloating(Double.NEGATIVE_INFINITY);
            case "nan" -> number.setFloating(Double.NaN);
            default -> {
                return false;
            }
        }
        return true;
    }
}
