package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.Micros;
import io.flinkdelta.testing.Documents.Nanos;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;

/**
 * A kind of scalar: how to make one, a column that shreds it, and the types that a user might declare for it.
 *
 * @param column a {@code typed_value}, as in a Parquet schema
 */
record Scalar(String column, Function<Random, Object> maker, List<String> declared) {
    private static final List<String> NUMBERS = List.of(
            "TINYINT",
            "SMALLINT",
            "INT",
            "BIGINT",
            "FLOAT",
            "DOUBLE",
            "DECIMAL(5, 1)",
            "DECIMAL(9, 2)",
            "DECIMAL(18, 4)",
            "DECIMAL(18, 18)",
            "DECIMAL(38, 10)",
            "DECIMAL(20, 0)");
    private static final List<String> TIMES = List.of(
            "TIMESTAMP_LTZ(6)", "TIMESTAMP(6)", "TIMESTAMP(3)", "TIMESTAMP_LTZ(9)", "TIMESTAMP(7)", "TIMESTAMP(0)");
    private static final List<String> TEXTS = List.of(
            "",
            "word",
            "true",
            "false",
            "12",
            "-0.5",
            "7.00",
            "1e3",
            "99999999999999999999.5",
            "16777217.0000001",
            "2024-02-29",
            "2023-02-29",
            "23:59:59.9999",
            "1969-12-31T23:59:59.123456789+02:00",
            "tab\t \"quote\" \\ \u0001 é 😀",
            "long ".repeat(20));
    private static final List<Double> DOUBLES =
            List.of(-0.0, 2.675, 1e300, 0x1p63, -0x1p63, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 127.0);

    static final List<Scalar> ALL = List.of(
            of("boolean", "", Random::nextBoolean, List.of("BOOLEAN")),
            of("int32", "(INTEGER(8, true))", random -> (byte) random.nextInt(), NUMBERS),
            of("int32", "(INTEGER(16, true))", random -> (short) random.nextInt(), NUMBERS),
            of("int32", "", random -> (int) anyWidth(random, 32), NUMBERS),
            of("int64", "", random -> anyWidth(random, 64), NUMBERS),
            of("int64", "", random -> (long) random.nextInt(100), NUMBERS),
            of("float", "", random -> random.nextInt(4000) / 8f - 100, NUMBERS),
            of(
                    "double",
                    "",
                    random -> random.nextBoolean() ? pick(random, DOUBLES) : random.nextGaussian() * 100,
                    NUMBERS),
            of("int32", "(DECIMAL(9, 2))", random -> BigDecimal.valueOf(anyWidth(random, 29), 2), NUMBERS),
            of("int64", "(DECIMAL(18, 1))", random -> BigDecimal.valueOf(anyWidth(random, 59), 1), NUMBERS),
            of("int64", "(DECIMAL(18, 2))", random -> BigDecimal.valueOf(random.nextInt(1000), 2), NUMBERS),
            of("binary", "(DECIMAL(38, 20))", random -> longDecimal(random, 20), NUMBERS),
            of("fixed_len_byte_array(16)", "(DECIMAL(38, 3))", random -> longDecimal(random, 3), NUMBERS),
            of("binary", "(STRING)", random -> pick(random, TEXTS), List.of("STRING")),
            of("binary", "(STRING)", random -> "text " + random.nextInt(), List.of("STRING")),
            of("binary", "(STRING)", random -> pick(random, TEXTS), NUMBERS),
            of(
                    "binary",
                    "",
                    random -> ByteBuffer.wrap(
                            BigInteger.valueOf(anyWidth(random, 64)).toByteArray()),
                    List.of("BYTES")),
            of("int32", "(DATE)", random -> LocalDate.ofEpochDay(anyWidth(random, 24)), List.of("DATE")),
            of(
                    "int64",
                    "(TIME(MICROS, false))",
                    random -> LocalTime.ofNanoOfDay(random.nextLong(Micros.PER_DAY) * 1000),
                    List.of("TIME(3)")),
            of("int64", "(TIMESTAMP(MICROS, true))", Scalar::instant, TIMES),
            of(
                    "int64",
                    "(TIMESTAMP(MICROS, false))",
                    random -> LocalDateTime.ofInstant(instant(random), ZoneOffset.UTC),
                    TIMES),
            of("int64", "(TIMESTAMP(NANOS, true))", random -> new Nanos(anyWidth(random, 64), true), TIMES),
            of("int64", "(TIMESTAMP(NANOS, false))", random -> new Nanos(anyWidth(random, 64), false), TIMES),
            of(
                    "fixed_len_byte_array(16)",
                    "(UUID)",
                    random -> new UUID(random.nextLong(), random.nextLong()),
                    List.of("STRING")));

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Scalar of(String type, String annotation, Function<Random, Object> maker, List<String> declared) {
        return new Scalar("optional " + type + " typed_value " + annotation + ";", maker, declared);
    }

    private static long anyWidth(Random random, int bits) {
        return random.nextLong() >> (Long.SIZE - 1 - random.nextInt(bits));
    }

    private static BigDecimal longDecimal(Random random, int scale) {
        BigDecimal magnitude = new BigDecimal(new BigInteger(1 + random.nextInt(125), random), scale);
        return random.nextBoolean() ? magnitude : magnitude.negate();
    }

    private static Instant instant(Random random) {
        return Instant.EPOCH.plus(anyWidth(random, 60), ChronoUnit.MICROS);
    }
}
