package io.flinkdelta.format.variant.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.flinkdelta.format.variant.binary.ValueCursor;
import java.math.BigDecimal;

/** A cursor on a numeric value, or on a string that spells a number. It allocates nothing for up to 18 digits. */
final class NumberCursor {
    /** Parsing takes quadratic time, and no type needs more digits. */
    static final int MAX_CHARACTERS = 2000;

    private static final int MAX_EXPONENT_DIGITS = 8;

    enum Form {
        /** The number is {@link #unscaled}, with a {@link #scale} of 0 to 18. */
        COMPACT,
        /** The number is {@link #toDecimal}. */
        BIG,
        /** The number is {@link #floating}. */
        FLOATING
    }

    Form form = Form.COMPACT;
    long unscaled;
    int scale;
    double floating;
    private BigDecimal big = BigDecimal.ZERO;

    /** Returns false if the value is not a number. */
    boolean moveTo(ValueCursor value) {
        if (value.type().isInteger()) {
            setCompact(value.bits(), 0);
            return true;
        }
        switch (value.type()) {
            case DECIMAL4, DECIMAL8, DECIMAL16 -> {
                if (value.isCompact() && value.scale() <= PowersOfTen.MAX_EXPONENT) {
                    setCompact(value.bits(), value.scale());
                } else {
                    setBig(value.toDecimal());
                }
            }
            case FLOAT, DOUBLE -> setFloating(value.toDouble());
            case STRING -> {
                return parse(value.data(), TrimmedString.start(value), TrimmedString.end(value)) || parseWord(value);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** A finite double counts as the shortest decimal that identifies it, as it does in SQL's CAST. */
    BigDecimal toDecimal() {
        return switch (form) {
            case COMPACT -> BigDecimal.valueOf(unscaled, scale);
            case BIG -> big;
            case FLOATING -> new BigDecimal(NumberOutput.toString(floating, true));
        };
    }

    void setCompact(long digits, int digitsAfterPoint) {
        form = Form.COMPACT;
        unscaled = digits;
        scale = digitsAfterPoint;
    }

    void setBig(BigDecimal number) {
        form = Form.BIG;
        big = number;
    }

    void setFloating(double number) {
        form = Form.FLOATING;
        floating = number;
    }

    /** Parses an optional sign, digits with at most one point, and an optional exponent. */
    private boolean parse(byte[] text, int start, int end) {
        int firstDigit = afterSign(text, start, end);
        int point = afterDigits(text, firstDigit, end);
        int fraction = point < end && text[point] == '.' ? point + 1 : point;
        int exponent = afterDigits(text, fraction, end);
        int digits = (point - firstDigit) + (exponent - fraction);
        if (digits == 0 || end - start > MAX_CHARACTERS || (exponent < end && !isExponent(text, exponent, end))) {
            return false;
        }
        if (exponent < end || digits > PowersOfTen.MAX_EXPONENT) {
            setBig(new BigDecimal(new String(text, start, end - start, US_ASCII)));
            return true;
        }
        long magnitude = 0;
        for (int at = firstDigit; at < end; at++) {
            magnitude = at == point ? magnitude : magnitude * 10 + (text[at] - '0');
        }
        setCompact(text[start] == '-' ? -magnitude : magnitude, exponent - fraction);
        return true;
    }

    private boolean parseWord(ValueCursor string) {
        if (TrimmedString.equalsIgnoreCase(string, "nan")) {
            setFloating(Double.NaN);
        } else if (TrimmedString.equalsIgnoreCase(string, "infinity")
                || TrimmedString.equalsIgnoreCase(string, "+infinity")) {
            setFloating(Double.POSITIVE_INFINITY);
        } else if (TrimmedString.equalsIgnoreCase(string, "-infinity")) {
            setFloating(Double.NEGATIVE_INFINITY);
        } else {
            return false;
        }
        return true;
    }

    private static boolean isExponent(byte[] text, int start, int end) {
        int firstDigit = afterSign(text, start + 1, end);
        return (text[start] == 'e' || text[start] == 'E')
                && firstDigit < end
                && end - firstDigit <= MAX_EXPONENT_DIGITS
                && afterDigits(text, firstDigit, end) == end;
    }

    private static int afterSign(byte[] text, int at, int end) {
        return at < end && (text[at] == '-' || text[at] == '+') ? at + 1 : at;
    }

    private static int afterDigits(byte[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }
}
