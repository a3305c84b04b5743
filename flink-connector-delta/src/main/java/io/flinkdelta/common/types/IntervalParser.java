package io.flinkdelta.common.types;

import io.flinkdelta.common.types.ColumnType.Primitive;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Parses the names of interval types, and the ANSI literals in which the log spells their partition values. */
@Internal
public final class IntervalParser {
    private static final String FIELD = "(year|month|day|hour|minute|second)";
    private static final String FIELDS = FIELD + "(?: to " + FIELD + ")?";
    private static final Pattern TYPE = Pattern.compile("interval " + FIELDS);
    private static final Pattern LITERAL = Pattern.compile("interval ([+-]?)'([+-]?)([^']{1,64})' " + FIELDS);

    /** The fields of year-month and day-time intervals, from the longest to the shortest. */
    private enum Unit {
        YEAR(Primitive.MONTHS_INTERVAL, 12, ""),
        MONTH(Primitive.MONTHS_INTERVAL, 1, "-"),
        DAY(Primitive.MICROS_INTERVAL, Micros.PER_DAY, ""),
        HOUR(Primitive.MICROS_INTERVAL, 3600 * Micros.PER_SECOND, " "),
        MINUTE(Primitive.MICROS_INTERVAL, 60 * Micros.PER_SECOND, ":"),
        SECOND(Primitive.MICROS_INTERVAL, Micros.PER_SECOND, ":");

        @SuppressWarnings("ImmutableEnumChecker") // Primitive is immutable.
        final Primitive family;

        final BigDecimal size;

        /** The text between the previous field and this one. */
        final String separator;

        Unit(Primitive family, long size, String separator) {
            this.family = family;
            this.size = BigDecimal.valueOf(size);
            this.separator = separator;
        }
    }

    private IntervalParser() {}

    /**
     * Returns the type for a name such as {@code interval hour to second}, or null if the name is not an interval's.
     */
    public static @Nullable Primitive type(String name) {
        Matcher matcher = TYPE.matcher(name);
        List<Unit> units = matcher.matches() ? units(matcher.group(1), matcher.group(2)) : List.of();
        return units.isEmpty() ? null : units.get(0).family;
    }

    /**
     * The months or microseconds of a literal such as {@code INTERVAL '-1 02:03:04.5' DAY TO SECOND}.
     *
     * @throws IllegalArgumentException if the text is not a value of the type
     */
    public static long parse(String text, Primitive type) {
        Matcher literal = LITERAL.matcher(text.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT));
        List<Unit> units = literal.matches() ? units(literal.group(4), literal.group(5)) : List.of();
        if (units.isEmpty() || !units.get(0).family.equals(type)) {
            throw new IllegalArgumentException("Not a literal of " + type.describe());
        }
        BigDecimal magnitude = sumFields(literal.group(3), units);
        boolean isNegative = literal.group(1).equals("-") != literal.group(2).equals("-");
        BigInteger count = (isNegative ? magnitude.negate() : magnitude).toBigInteger();
        if (count.bitLength() >= type.kind().bits()) {
            throw new IllegalArgumentException("Out of range");
        }
        return count.longValue();
    }

    private static BigDecimal sumFields(String fields, List<Unit> units) {
        StringBuilder pattern = new StringBuilder();
        for (Unit unit : units) {
            pattern.append(pattern.isEmpty() ? "" : unit.separator)
                    .append(unit == Unit.SECOND ? "(\\d+(?:\\.\\d{1,9})?)" : "(\\d+)");
        }
        Matcher numbers = Pattern.compile(pattern.toString()).matcher(fields);
        if (!numbers.matches()) {
            throw new IllegalArgumentException("Not the fields that the literal names");
        }
        BigDecimal sum = BigDecimal.ZERO;
        for (int i = 0; i < units.size(); i++) {
            BigDecimal part = new BigDecimal(numbers.group(i + 1)).multiply(units.get(i).size);
            if (i > 0 && part.compareTo(units.get(i - 1).size) >= 0) {
                throw new IllegalArgumentException("A field is out of range");
            }
            sum = sum.add(part);
        }
        return sum;
    }

    /**
     * Returns the fields from the first to the last. The list is empty if they are out of order, or mix year-month and
     * day-time fields.
     */
    private static List<Unit> units(String first, @Nullable String last) {
        Unit from = Unit.valueOf(first.toUpperCase(Locale.ROOT));
        if (last == null) {
            return List.of(from);
        }
        Unit to = Unit.valueOf(last.toUpperCase(Locale.ROOT));
        return from.compareTo(to) < 0 && from.family.equals(to.family)
                ? List.copyOf(EnumSet.range(from, to))
                : List.of();
    }
}
