package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.types.Micros;
import io.flinkdelta.testing.Documents;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

/**
 * A column type with a few sorted values, chosen where statistics tend to go wrong.
 *
 * @param parquet a field of a schema, with {@code %s} for its name
 * @param narrower what the column may have been before it was widened, or null
 */
record Domain(String sql, String delta, String parquet, List<?> values, Domain narrower) {
    private static final String LONG_TEXT = "p".repeat(31);

    static final Domain BOOLEAN = of("BOOLEAN", "boolean", "boolean %s", Boolean::valueOf, "false true");
    static final Domain SHORT =
            of("SMALLINT", "short", "int32 %s (INTEGER(16,true))", Integer::valueOf, "-32768 -1 0 1 2 3 7 32767");
    static final Domain INT = of(
                    "INT",
                    "integer",
                    "int32 %s",
                    Integer::valueOf,
                    "-2147483647 -5 -1 0 1 2 3 4 7 10 16777217 2147483647")
            .after(SHORT);
    static final Domain LONG = of(
                    "BIGINT",
                    "long",
                    "int64 %s",
                    Long::valueOf,
                    "-9223372036854775807 -1 0 1 2 3 7 4294967297 9007199254740992 9007199254740993 9223372036854775807")
            .after(INT);
    static final Domain FLOAT =
            of("FLOAT", "float", "float %s", Float::valueOf, "-Infinity -1.5 -0.0 0.0 0.1 0.3 1.0 1.5 16777216 NaN");
    static final Domain DOUBLE = of(
                    "DOUBLE",
                    "double",
                    "double %s",
                    Double::valueOf,
                    "-1.5 -0.0 0.0 0.1 0.3 1.0 1.5 2.0 1E300 Infinity NaN")
            .after(FLOAT);
    static final Domain CENTS = of(
            "DECIMAL(9, 2)",
            "decimal(9,2)",
            "int32 %s (DECIMAL(9,2))",
            BigDecimal::new,
            "-9999999.99 -1.50 -0.01 0.00 0.10 1.00 1.50 1.51 2.00");
    static final Domain DECIMAL = of(
                    "DECIMAL(18, 3)",
                    "decimal(18,3)",
                    "int64 %s (DECIMAL(18,3))",
                    BigDecimal::new,
                    "-1.500 0.000 0.001 1.000 1.505 2.000 123456789012345.677 123456789012345.678")
            .after(CENTS);
    static final Domain LONG_DECIMAL = of(
                    "DECIMAL(30, 4)",
                    "decimal(30,4)",
                    "binary %s (DECIMAL(30,4))",
                    BigDecimal::new,
                    "-12345678901234567890.0001 -1.5000 -0.0129 0.0000 0.0128 1.5000 12345678901234567890.0001 12345678901234567890.0002")
            .after(DECIMAL);
    static final Domain STRING = new Domain(
            "STRING",
            "string",
            "binary %s (STRING)",
            List.of(
                    "",
                    "7",
                    "A",
                    "a",
                    "a%",
                    "a_c",
                    "ab",
                    "ab ",
                    "abc",
                    "b",
                    LONG_TEXT + "pa",
                    LONG_TEXT + "pb".repeat(30),
                    LONG_TEXT + "p😀",
                    LONG_TEXT + "😀x",
                    "é",
                    "ﬁ",
                    "😀"),
            null);
    static final Domain BYTES = of(
            "BYTES",
            "binary",
            "binary %s",
            text -> ByteBuffer.wrap(HexFormat.of().parseHex(text)),
            "00 0000 01 7f 80 80ff ff");
    static final Domain DATE = of(
            "DATE",
            "date",
            "int32 %s (DATE)",
            LocalDate::parse,
            "1500-02-28 1969-12-31 1970-01-01 2024-02-28 2024-02-29 2024-03-10 2025-02-01 9999-12-31");

    private static final String TIMES =
            "1899-12-31T23:59:59.9995 1969-12-31T23:59:59.999999 1970-01-01T00:00:00 2024-02-29T00:00:00"
                    + " 2024-02-29T00:00:00.000001 2024-02-29T00:00:00.000999 2024-02-29T00:00:00.001 2024-03-10T02:30:00 2024-03-10T10:00:00 2024-11-03T08:30:00 2024-11-03T09:30:00";

    static final Domain WALL_TIME = of(
                    "TIMESTAMP(6)", "timestamp_ntz", "int64 %s (TIMESTAMP(MICROS,false))", LocalDateTime::parse, TIMES)
            .after(DATE);
    static final Domain INSTANT = of(
            "TIMESTAMP_LTZ(6)",
            "timestamp",
            "int64 %s (TIMESTAMP(MICROS,true))",
            text -> Instant.parse(text + "Z"),
            TIMES);

    static final List<Domain> ALL = List.of(
            BOOLEAN,
            SHORT,
            INT,
            LONG,
            FLOAT,
            DOUBLE,
            CENTS,
            DECIMAL,
            LONG_DECIMAL,
            STRING,
            STRING,
            BYTES,
            DATE,
            WALL_TIME,
            INSTANT);

    private static final DateTimeFormatter SQL_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    private static Domain of(String sql, String delta, String parquet, Function<String, ?> parser, String values) {
        return new Domain(
                sql,
                delta,
                parquet,
                Stream.of(values.split(" ", -1)).map(parser).toList(),
                null);
    }

    private Domain after(Domain earlier) {
        return new Domain(sql, delta, parquet, values, earlier);
    }

    boolean isFloating() {
        return equals(FLOAT) || equals(DOUBLE);
    }

    boolean isNumeric() {
        return values.get(0) instanceof Number;
    }

    static String literal(Object value) {
        if (value instanceof String text) {
            return "'" + text + "'";
        } else if (value instanceof ByteBuffer bytes) {
            return "X'" + HexFormat.of().formatHex(Documents.bytes(bytes)) + "'";
        } else if (value instanceof LocalDate) {
            return "DATE '" + value + "'";
        } else if (value instanceof LocalDateTime time) {
            return "TIMESTAMP '" + SQL_TIME.format(time) + "'";
        } else if (value instanceof Instant time) {
            return "CAST('" + SQL_TIME.format(time.atOffset(ZoneOffset.UTC)) + "' AS TIMESTAMP_LTZ(6))";
        } else if (value instanceof BigDecimal decimal && decimal.precision() > 18) {
            return "CAST('" + decimal + "' AS DECIMAL(30, 4))";
        } else if (value instanceof Float || value instanceof Double) {
            String text = Double.isFinite(((Number) value).doubleValue()) ? value.toString() : "9";
            return value instanceof Float ? "CAST(" + text + " AS FLOAT)" : text.contains("E") ? text : text + "E0";
        }
        return value.toString();
    }

    static void write(Object value, Group into, String field) {
        if (value instanceof BigDecimal decimal) {
            BigInteger unscaled = decimal.unscaledValue();
            switch (into.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
                case INT32 -> into.add(field, unscaled.intValueExact());
                case INT64 -> into.add(field, unscaled.longValueExact());
                default -> into.add(field, Binary.fromConstantByteArray(unscaled.toByteArray()));
            }
        } else if (value instanceof ByteBuffer bytes) {
            into.add(field, Binary.fromConstantByteArray(Documents.bytes(bytes)));
        } else if (value instanceof LocalDate date) {
            into.add(field, (int) date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            into.add(field, Micros.of(time.toInstant(ZoneOffset.UTC)));
        } else if (value instanceof Instant time) {
            into.add(field, Micros.of(time));
        } else if (value instanceof Integer number) {
            into.add(field, number);
        } else if (value instanceof Long number) {
            into.add(field, number);
        } else if (value instanceof Float number) {
            into.add(field, number);
        } else if (value instanceof Double number) {
            into.add(field, number);
        } else if (value instanceof Boolean truth) {
            into.add(field, truth);
        } else {
            into.add(field, (String) value);
        }
    }

    /** Returns the value as a bound in the log, with the precision that Spark or delta-rs would keep. */
    static Object statistic(Object value, boolean isMax, boolean isSpark) {
        if (value instanceof String text && text.codePointCount(0, text.length()) > 32) {
            return text.substring(0, text.offsetByCodePoints(0, 32))
                    + (!isMax ? "" : isSpark ? "\uDBFF\uDFFF" : "\uFFFD");
        } else if (value instanceof BigDecimal decimal && !isSpark) {
            return decimal.doubleValue();
        } else if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.MILLIS).toString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.truncatedTo(ChronoUnit.MILLIS));
        }
        return value instanceof LocalDate ? value.toString() : value;
    }
}
