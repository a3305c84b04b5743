package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.IntervalParser;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.common.types.ParsedTime;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.table.DeltaTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a file's partition values into constants of the declared types ("Partition Value
 * Serialization" in the protocol). This is the only place where they are text.
 */
final class PartitionValueParser {
    /** Hive's spelling of NULL, which some writers copied from a path into the log. */
    private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

    /** The exponent is bounded, since BigDecimal would expand any. */
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");

    /** The length is limited because parsing a number takes quadratic time. */
    private static final int MAX_NUMBER_LENGTH = 1100;

    private static final int SHOWN = 100;

    private final List<PartitionColumn> columns;
    private final @Nullable ZoneId zone;

    /**
     * A cache for each column. A table's files share few partition values, so most values are parsed and stored only
     * once.
     */
    private final List<Map<@Nullable String, Constant>> recent = new ArrayList<>();

    /** The zone is the writer's, or null if it is unknown. */
    PartitionValueParser(List<PartitionColumn> columns, @Nullable ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
        columns.forEach(column -> recent.add(new HashMap<>()));
    }

    /** Parses a file's partition values. An error names the file and the version. */
    List<Constant> parse(DeltaTable table, long version, AddFile file) {
        try {
            return parse(file.partitionValues());
        } catch (FormatException e) {
            throw table.error(
                    "For the file %s of version %d, %s. Repair the log, or leave the column out of the query."
                            .formatted(file.path(), version, e.getMessage()),
                    e);
        } catch (UnknownZoneException e) {
            throw table.error(
                    ("For the file %s of version %d, %s has no offset. Spark wrote such values in its session's zone, and other"
                                    + " writers in UTC. Set 'partition.time-zone' to the writer's zone.")
                            .formatted(file.path(), version, e.getMessage()));
        }
    }

    /** A timestamp has no offset, and the writer's zone is unknown. A guess could shift the rows by hours. */
    static final class UnknownZoneException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        UnknownZoneException(String value) {
            super(value);
        }
    }

    List<Constant> parse(@Nullable Map<String, @Nullable String> values) {
        if (columns.isEmpty()) {
            return List.of();
        }
        if (values == null) {
            throw new FormatException("the log has no partition values");
        }
        Constant[] constants = new Constant[columns.size()];
        for (int i = 0; i < constants.length; i++) {
            PartitionColumn column = columns.get(i);
            Map<@Nullable String, Constant> parsed = recent.get(i);
            if (parsed.size() > 4096) {
                parsed.clear();
            }
            constants[i] = parsed.computeIfAbsent(textOf(column.field(), values), text -> parse(column, text));
        }
        return List.of(constants);
    }

    /** Returns null for a value that the log has as null, or lacks. */
    static @Nullable String textOf(Field column, Map<String, @Nullable String> values) {
        String name = column.physicalName();
        String text = values.get(name);
        if (text == null) {
            String spelled = new NameIndex<>(values.keySet(), key -> key).find(name);
            text = spelled == null ? null : values.get(spelled);
        }
        return text;
    }

    private Constant parse(PartitionColumn column, @Nullable String text) {
        Primitive type = column.tableType();
        boolean isText = type.is(TypeKind.STRING) || type.is(TypeKind.BINARY);
        if (text == null || (text.isEmpty() && !column.keepsEmptyString()) || (!isText && text.equals(HIVE_NULL))) {
            if (!column.field().nullable()) {
                throw new FormatException("the partition column `%s` is NULL, but is declared NOT NULL"
                        .formatted(column.field().name()));
            }
            return Constant.NULL;
        }
        try {
            return switch (type.kind()) {
                case STRING, BINARY -> Constant.utf8(text);
                case BOOLEAN -> new Constant.OfInt(bool(text) ? 1 : 0);
                case BYTE, SHORT, INTEGER, LONG, DECIMAL ->
                    exact(
                            type.isInterval()
                                    ? BigDecimal.valueOf(IntervalParser.parse(text, type))
                                    : exact(text, type),
                            column.type());
                case FLOAT, DOUBLE -> Constant.floating(approximate(text, type), column.type());
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> time(text, column);
                case VOID, VARIANT, TIME -> throw new IllegalArgumentException("It has no values");
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new FormatException(
                    "the value '%s' of the partition column `%s` is not a valid %s"
                            .formatted(
                                    text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text,
                                    column.field().name(),
                                    type.describe()),
                    e);
        }
    }

    private static boolean bool(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("Neither true nor false");
        }
        return Boolean.parseBoolean(text);
    }

    private static String number(String text) {
        if (text.length() > MAX_NUMBER_LENGTH || !NUMBER.matcher(text).matches()) {
            throw new NumberFormatException("Not a number");
        }
        return text;
    }

    private static BigDecimal exact(String text, Primitive type) {
        BigDecimal value = new BigDecimal(number(text)).setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (type.is(TypeKind.DECIMAL)
                ? value.precision() > type.precision()
                : !type.kind().fits(value.longValueExact())) {
            throw new ArithmeticException("Out of range");
        }
        return value;
    }

    private static Constant exact(BigDecimal value, Primitive declared) {
        if (declared.is(TypeKind.FLOAT) || declared.is(TypeKind.DOUBLE)) {
            return Constant.floating(value.doubleValue(), declared);
        }
        return Constant.exact(
                value.setScale(declared.scale(), RoundingMode.UNNECESSARY).unscaledValue(), declared);
    }

    /**
     * A float is parsed as a float even if it is declared DOUBLE, so that it equals the same value read from a file.
     */
    private static double approximate(String text, Primitive type) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> type.is(TypeKind.FLOAT) ? Float.parseFloat(number(text)) : Double.parseDouble(number(text));
        };
    }

    private Constant time(String text, PartitionColumn column) {
        ParsedTime time = ParsedTime.parse(text);
        Primitive type = column.tableType();
        Primitive declared = column.type();
        if (type.is(TypeKind.TIMESTAMP) && time.offset() == null && zone == null) {
            throw new UnknownZoneException("the value '%s' of the partition column `%s`"
                    .formatted(text, column.field().name()));
        }
        if (type.is(TypeKind.DATE) && !time.local().toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new DateTimeException("A date has no time of day");
        }
        if (declared.is(TypeKind.DATE)) {
            return new Constant.OfInt(Math.toIntExact(time.local().toLocalDate().toEpochDay()));
        }
        Instant instant = type.is(TypeKind.TIMESTAMP)
                ? time.toInstant(Objects.requireNonNullElse(zone, ZoneOffset.UTC))
                : time.local().toInstant(ZoneOffset.UTC);
        return new Constant.OfLong(Micros.truncate(Micros.of(instant), declared.precision()));
    }
}
