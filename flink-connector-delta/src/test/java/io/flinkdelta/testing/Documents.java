package io.flinkdelta.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.Micros;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.parquet.variant.Variant;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantJsonParser;
import org.apache.parquet.variant.VariantObjectBuilder;

/**
 * Variant values as plain Java objects: a Map, a List, a ByteBuffer, a number, a time and so on. They are
 * encoded and decoded by parquet-java, which shares no code with the connector.
 */
public final class Documents {
    /** A Variant null. Java's null stands for SQL's. */
    public enum Null {
        NULL
    }

    /** A timestamp that is stored in nanoseconds. */
    public record Nanos(long sinceEpoch, boolean isInstant) {}

    private Documents() {}

    /** Takes JSON in which single quotes stand for double. */
    public static Variant json(String text) {
        try {
            return VariantJsonParser.parseJson(text.replace('\'', '"'));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Variant encode(Object document) {
        VariantBuilder builder = new VariantBuilder();
        append(document, builder);
        return builder.build();
    }

    public static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    public static BinaryVariant toFlink(Variant variant) {
        return new BinaryVariant(bytes(variant.getValueBuffer()), bytes(variant.getMetadataBuffer()));
    }

    private static void append(Object document, VariantBuilder to) {
        if (document instanceof Map<?, ?> fields) {
            VariantObjectBuilder object = to.startObject();
            fields.forEach((key, value) -> {
                object.appendKey((String) key);
                append(value, object);
            });
            to.endObject();
        } else if (document instanceof List<?> elements) {
            VariantBuilder array = to.startArray();
            elements.forEach(element -> append(element, array));
            to.endArray();
        } else if (document instanceof Number number) {
            appendNumber(number, to);
        } else if (document instanceof String text) {
            to.appendString(text);
        } else if (document instanceof Boolean truth) {
            to.appendBoolean(truth);
        } else if (document instanceof ByteBuffer bytes) {
            to.appendBinary(bytes.duplicate());
        } else if (document instanceof UUID uuid) {
            to.appendUUID(uuid);
        } else if (document == Null.NULL) {
            to.appendNull();
        } else {
            appendTime(document, to);
        }
    }

    private static void appendNumber(Number number, VariantBuilder to) {
        if (number instanceof BigDecimal decimal) {
            to.appendDecimal(decimal);
        } else if (number instanceof Double) {
            to.appendDouble(number.doubleValue());
        } else if (number instanceof Float) {
            to.appendFloat(number.floatValue());
        } else if (number instanceof Byte) {
            to.appendByte(number.byteValue());
        } else if (number instanceof Short) {
            to.appendShort(number.shortValue());
        } else if (number instanceof Integer) {
            to.appendInt(number.intValue());
        } else {
            to.appendLong(number.longValue());
        }
    }

    private static void appendTime(Object time, VariantBuilder to) {
        if (time instanceof LocalDate date) {
            to.appendDate((int) date.toEpochDay());
        } else if (time instanceof LocalTime ofDay) {
            to.appendTime(ofDay.toNanoOfDay() / 1000);
        } else if (time instanceof Instant instant) {
            to.appendTimestampTz(Micros.of(instant));
        } else if (time instanceof LocalDateTime local) {
            to.appendTimestampNtz(Micros.of(local.toInstant(ZoneOffset.UTC)));
        } else if (((Nanos) time).isInstant()) {
            to.appendTimestampNanosTz(((Nanos) time).sinceEpoch());
        } else {
            to.appendTimestampNanosNtz(((Nanos) time).sinceEpoch());
        }
    }

    /** Fails on a type that Flink lacks. Exact numbers come without their width and their trailing zeros. */
    public static Object decode(BinaryVariant variant) {
        assertThat(variant.toJson()).isNotEmpty();
        return decode(new Variant(variant.getValue(), variant.getMetadata()));
    }

    private static Object decode(Variant variant) {
        return switch (variant.getType()) {
            case OBJECT ->
                IntStream.range(0, variant.numObjectElements())
                        .mapToObj(variant::getFieldAtIndex)
                        .collect(Collectors.toMap(field -> field.key, field -> decode(field.value)));
            case ARRAY ->
                IntStream.range(0, variant.numArrayElements())
                        .mapToObj(i -> decode(variant.getElementAtIndex(i)))
                        .toList();
            case NULL -> Null.NULL;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> BigDecimal.valueOf(variant.getLong()).stripTrailingZeros();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal().stripTrailingZeros();
            case FLOAT -> variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case STRING -> variant.getString();
            case BINARY -> ByteBuffer.wrap(bytes(variant.getBinary()));
            case DATE -> LocalDate.ofEpochDay(variant.getInt());
            case TIMESTAMP_TZ -> Instant.EPOCH.plus(variant.getLong(), ChronoUnit.MICROS);
            case TIMESTAMP_NTZ ->
                LocalDateTime.ofInstant(Instant.EPOCH.plus(variant.getLong(), ChronoUnit.MICROS), ZoneOffset.UTC);
            default -> throw new AssertionError("Flink has no " + variant.getType());
        };
    }
}
