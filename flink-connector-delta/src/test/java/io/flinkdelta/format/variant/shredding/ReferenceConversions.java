package io.flinkdelta.format.variant.shredding;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Documents.Nanos;
import io.flinkdelta.testing.Documents.Null;
import io.flinkdelta.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** A second, plain implementation of the Variant conversions, from {@link Documents} to {@link Values}. */
final class ReferenceConversions {
    long mismatches;

    static Object follow(Object document, VariantPath path) {
        Object found = document;
        for (VariantPath.Step step : path.steps()) {
            if (step instanceof VariantPath.Key key) {
                found = found instanceof Map<?, ?> object ? object.get(key.name()) : null;
            } else {
                int index = ((VariantPath.Index) step).position();
                found = found instanceof List<?> array && index < array.size() ? array.get(index) : null;
            }
        }
        return found;
    }

    Object convertColumn(Object document, LogicalType type) {
        return document != null && type.is(LogicalTypeRoot.VARCHAR) ? json(document) : convert(document, type);
    }

    Object convert(Object document, LogicalType type) {
        if (document == null || (document == Null.NULL && !type.is(LogicalTypeRoot.VARIANT))) {
            return null;
        }
        Object result;
        try {
            result = fit(document, type);
        } catch (ArithmeticException | NumberFormatException | DateTimeException | ClassCastException unfit) {
            result = null;
        }
        mismatches += result == null ? 1 : 0;
        return result;
    }

    private Object fit(Object document, LogicalType type) {
        return switch (type.getTypeRoot()) {
            case VARIANT -> asFlinkHoldsIt(document);
            case VARCHAR ->
                document instanceof String ? document : json(document).replaceAll("^\"(.*)\"$", "$1");
            case VARBINARY -> HexFormat.of().formatHex(Documents.bytes((ByteBuffer) document));
            case BOOLEAN ->
                document instanceof String word
                        ? Map.of("true", true, "false", false).get(word)
                        : (Boolean) document;
            case TINYINT -> (long) exact(document).byteValueExact();
            case SMALLINT -> (long) exact(document).shortValueExact();
            case INTEGER -> (long) exact(document).intValueExact();
            case BIGINT -> exact(document).longValueExact();
            case DOUBLE ->
                isBinary(document)
                        ? ((Number) document).doubleValue()
                        : Double.parseDouble(exact(document).toString());
            case FLOAT -> toFloat(document);
            case DECIMAL -> toDecimal(document, type);
            case DATE -> (document instanceof String text ? LocalDate.parse(text) : (LocalDate) document).toEpochDay();
            case TIME_WITHOUT_TIME_ZONE ->
                (int) ((document instanceof String text ? LocalTime.parse(text) : (LocalTime) document).toNanoOfDay()
                        / 1_000_000);
            case ROW -> toRow((Map<?, ?>) document, (RowType) type);
            case ARRAY ->
                ((List<?>) document)
                        .stream()
                                .map(element ->
                                        convert(element, type.getChildren().get(0)))
                                .toList();
            case MAP -> {
                Map<Object, Object> map = new HashMap<>();
                ((Map<?, ?>) document)
                        .forEach((key, value) ->
                                map.put(key, convert(value, type.getChildren().get(1))));
                yield map;
            }
            default -> toTimestamp(instant(document), LogicalTypeChecks.getPrecision(type));
        };
    }

    private List<Object> toRow(Map<?, ?> object, RowType type) {
        return type.getFields().stream()
                .map(field -> convert(object.get(field.getName()), field.getType()))
                .toList();
    }

    private static boolean isBinary(Object number) {
        return number instanceof Float || number instanceof Double;
    }

    private static BigDecimal exact(Object number) {
        if (isBinary(number)) {
            return new BigDecimal(((Number) number).doubleValue());
        }
        return new BigDecimal(number instanceof String text ? text : ((Number) number).toString());
    }

    private static Float toFloat(Object number) {
        if (isBinary(number) && !Double.isFinite(((Number) number).doubleValue())) {
            return ((Number) number).floatValue();
        }
        float nearest = isBinary(number)
                ? ((Number) number).floatValue()
                : Float.parseFloat(exact(number).toString());
        return Float.isFinite(nearest) ? nearest : null;
    }

    private static BigDecimal toDecimal(Object number, LogicalType type) {
        BigDecimal exact = isBinary(number)
                ? new BigDecimal(NumberOutput.toString(((Number) number).doubleValue(), true))
                : exact(number);
        BigDecimal rounded = exact.setScale(LogicalTypeChecks.getScale(type), RoundingMode.HALF_UP);
        return rounded.precision() <= LogicalTypeChecks.getPrecision(type) ? rounded : null;
    }

    private static Instant instant(Object time) {
        if (time instanceof String text) {
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
        } else if (time instanceof Nanos nanos) {
            return Instant.EPOCH.plusNanos(nanos.sinceEpoch());
        }
        return time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
    }

    private static Object toTimestamp(Instant time, int precision) {
        int nanos = time.getNano()
                - time.getNano() % BigInteger.TEN.pow(9 - precision).intValue();
        return Values.timestamp(TimestampData.fromInstant(Instant.ofEpochSecond(time.getEpochSecond(), nanos)));
    }

    private static Object asFlinkHoldsIt(Object document) {
        if (document instanceof Map<?, ?> object) {
            return object.entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, field -> asFlinkHoldsIt(field.getValue())));
        } else if (document instanceof List<?> array) {
            return array.stream().map(ReferenceConversions::asFlinkHoldsIt).toList();
        } else if (document instanceof Number && !isBinary(document)) {
            return exact(document).stripTrailingZeros();
        }
        return document instanceof Nanos || document instanceof LocalTime || document instanceof UUID
                ? spell(document)
                : document;
    }

    private static String json(Object document) {
        if (document instanceof Map<?, ?> object) {
            return new TreeMap<>(object)
                    .entrySet().stream()
                            .map(field -> json(field.getKey()) + ":" + json(field.getValue()))
                            .collect(joining(",", "{", "}"));
        } else if (document instanceof List<?> array) {
            return array.stream().map(ReferenceConversions::json).collect(joining(",", "[", "]"));
        } else if (document instanceof Boolean || document == Null.NULL) {
            return document.toString().toLowerCase(Locale.ROOT);
        } else if (document instanceof Number number && Double.isFinite(number.doubleValue())) {
            return number instanceof Float
                    ? NumberOutput.toString(number.floatValue(), true)
                    : number instanceof Double
                            ? NumberOutput.toString(number.doubleValue(), true)
                            : exact(number).stripTrailingZeros().toPlainString();
        }
        return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(spell(document))) + "\"";
    }

    private static String spell(Object scalar) {
        if (scalar instanceof ByteBuffer bytes) {
            return Base64.getEncoder().encodeToString(Documents.bytes(bytes));
        } else if (scalar instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (scalar instanceof Instant || (scalar instanceof Nanos nanos && nanos.isInstant())) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant(scalar).atOffset(ZoneOffset.UTC));
        } else if (scalar instanceof LocalDateTime || scalar instanceof Nanos) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant(scalar).atOffset(ZoneOffset.UTC));
        }
        return scalar.toString();
    }
}
