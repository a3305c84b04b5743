package io.flinkdelta.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Micros;
import io.flinkdelta.model.TimeText;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses the {@code stats} text of adds. A value of the wrong type is unknown, and so is all of a text
 * that is not whole. Owned by one thread.
 */
final class JsonStatistics {
    /** BigDecimal would spell out any exponent. */
    private static final int LARGEST_SCALE = 400;

    private final List<StatisticsColumn> columns;
    private final Node root = new Node();
    private final @Nullable VariantBounds[] variants;
    private final @Nullable Constant[] mins;
    private final @Nullable Constant[] maxes;
    private final @Nullable Long[] nulls;

    /** A name in the statistics: the wanted fields below it, and the columns that it is. */
    private record Node(Map<String, Node> fields, List<Integer> columns) {
        Node() {
            this(new HashMap<>(), new ArrayList<>());
        }
    }

    private interface Leaf {
        void take(int column) throws IOException;
    }

    JsonStatistics(List<StatisticsColumn> columns) {
        this.columns = columns;
        variants = VariantBounds.of(columns);
        mins = new Constant[columns.size()];
        maxes = new Constant[columns.size()];
        nulls = new Long[columns.size()];
        for (int i = 0; i < columns.size(); i++) {
            Node node = root;
            for (String name : columns.get(i).path()) {
                node = node.fields().computeIfAbsent(name, unused -> new Node());
            }
            node.columns().add(i);
        }
    }

    FileStatistics parse(byte[] utf8, int start, int length) {
        Arrays.fill(mins, null);
        Arrays.fill(maxes, null);
        Arrays.fill(nulls, null);
        try (JsonParser parser = Json.MAPPER.createParser(utf8, start, length)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    ? parse(parser)
                    : FileStatistics.unknown(columns.size());
        } catch (IOException broken) {
            return FileStatistics.unknown(columns.size());
        }
    }

    private FileStatistics parse(JsonParser parser) throws IOException {
        Long rows = null;
        for (String field = Json.nextField(parser); field != null; field = Json.nextField(parser)) {
            switch (field) {
                case "numRecords" -> rows = Json.count(parser);
                case "minValues" -> walk(parser, root, column -> mins[column] = bound(parser, column, Side.LOWER));
                case "maxValues" -> walk(parser, root, column -> maxes[column] = bound(parser, column, Side.UPPER));
                case "nullCount" -> walk(parser, root, column -> nulls[column] = Json.count(parser));
                default -> {}
            }
            parser.skipChildren();
        }
        Bounds[] bounds = new Bounds[columns.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = columns.get(i).bounds(mins[i], maxes[i], nulls[i], rows);
        }
        return new FileStatistics(rows, Arrays.asList(bounds));
    }

    private static void walk(JsonParser parser, Node node, Leaf leaf) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            for (int column : node.columns()) {
                leaf.take(column);
            }
            return;
        }
        for (String field = Json.nextField(parser); field != null; field = Json.nextField(parser)) {
            Node wanted = node.fields().get(field);
            if (wanted != null) {
                walk(parser, wanted, leaf);
            }
            parser.skipChildren();
        }
    }

    private @Nullable Constant bound(JsonParser parser, int column, Side side) throws IOException {
        JsonToken token = parser.currentToken();
        if (!(columns.get(column).type() instanceof Primitive type)) {
            VariantBounds variant = variants[column];
            return variant != null && token == JsonToken.VALUE_STRING ? variant.find(parser.getText()) : null;
        }
        try {
            if (token.isNumeric()) {
                return number(parser, type, side);
            } else if (token.isBoolean()) {
                return type.is(Kind.BOOLEAN) ? new Constant.OfInt(token == JsonToken.VALUE_TRUE ? 1 : 0) : null;
            }
            return token == JsonToken.VALUE_STRING ? text(parser.getText(), type) : null;
        } catch (ArithmeticException | NumberFormatException | DateTimeException doesNotFit) {
            return null;
        }
    }

    private static @Nullable Constant number(JsonParser parser, Primitive type, Side side) throws IOException {
        if (type.is(Kind.FLOAT) || type.is(Kind.DOUBLE)) {
            return Constant.floating(
                    type.is(Kind.FLOAT) ? Float.parseFloat(parser.getText()) : Double.parseDouble(parser.getText()),
                    type);
        } else if (type.kind().isInteger()) {
            return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                    ? Constant.exact(parser.getBigIntegerValue(), type)
                    : null;
        }
        BigDecimal value = parser.getDecimalValue();
        return type.is(Kind.DECIMAL) && Math.abs(value.scale()) <= LARGEST_SCALE
                ? Constant.exact(value.setScale(type.scale(), side.outward()).unscaledValue(), type)
                : null;
    }

    private static @Nullable Constant text(String text, Primitive type) {
        if (type.is(Kind.STRING)) {
            return Constant.utf8(text);
        } else if (type.is(Kind.DATE)) {
            return new Constant.OfInt(Math.toIntExact(LocalDate.parse(text).toEpochDay()));
        } else if (!type.kind().isTimestamp()) {
            return null;
        }
        TimeText time = TimeText.parse(text);
        // Without an offset, an instant is in a zone that the log does not name.
        return type.is(Kind.TIMESTAMP) && time.offset() == null
                ? null
                : new Constant.OfLong(Micros.of(time.toInstant(ZoneOffset.UTC)));
    }
}
