package io.flinkdelta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.Micros;
import io.flinkdelta.model.TimeText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses the {@code stats} text of adds. A value of the wrong type is unknown, and so is all of a text
 * that is not whole. Owned by one thread.
 */
final class JsonStatistics {
    /** BigDecimal would spell out any exponent. */
    private static final int LARGEST_SCALE = 400;

    private static final byte[] ROWS = "numRecords".getBytes(UTF_8);
    private static final byte[] MINS = "minValues".getBytes(UTF_8);
    private static final byte[] MAXES = "maxValues".getBytes(UTF_8);
    private static final byte[] NULLS = "nullCount".getBytes(UTF_8);

    private final List<StatisticsColumn> columns;
    private final Node root = new Node(new byte[0]);
    private final JsonScanner scanner = new JsonScanner();
    private final @Nullable VariantBounds[] variants;
    private final @Nullable Constant[] mins;
    private final @Nullable Constant[] maxes;
    private final @Nullable Long[] nulls;

    /** A name in the statistics: the wanted fields below it, and the columns that it is. */
    private static final class Node {
        final byte[] name;
        final List<Node> fields = new ArrayList<>();
        final List<Integer> columns = new ArrayList<>();

        Node(byte[] name) {
            this.name = name;
        }

        Node field(byte[] wanted) {
            for (Node field : fields) {
                if (Arrays.equals(field.name, wanted)) {
                    return field;
                }
            }
            Node field = new Node(wanted);
            fields.add(field);
            return field;
        }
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
                node = node.field(name.getBytes(UTF_8));
            }
            node.columns.add(i);
        }
    }

    FileStatistics parse(byte[] utf8, int start, int length) {
        Arrays.fill(mins, null);
        Arrays.fill(maxes, null);
        Arrays.fill(nulls, null);
        scanner.moveTo(utf8, start, length);
        try {
            return scanner.isAtObject() ? parse() : FileStatistics.unknown(columns.size());
        } catch (FormatException broken) {
            return FileStatistics.unknown(columns.size());
        }
    }

    private FileStatistics parse() {
        Long rows = null;
        for (boolean hasField = scanner.firstField(); hasField; hasField = scanner.nextField()) {
            if (scanner.nameIs(MINS)) {
                walk(root, column -> mins[column] = bound(column, Side.LOWER));
            } else if (scanner.nameIs(MAXES)) {
                walk(root, column -> maxes[column] = bound(column, Side.UPPER));
            } else if (scanner.nameIs(NULLS)) {
                walk(root, column -> nulls[column] = count());
            } else {
                boolean isRows = scanner.nameIs(ROWS);
                scanner.passValue();
                rows = isRows ? count() : rows;
            }
        }
        Bounds[] bounds = new Bounds[columns.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = columns.get(i).bounds(mins[i], maxes[i], nulls[i], rows);
        }
        return new FileStatistics(rows, Arrays.asList(bounds));
    }

    /** Passes a value, and calls the leaf just after that of each column in it. */
    private void walk(Node node, IntConsumer leaf) {
        if (!scanner.isAtObject()) {
            scanner.passValue();
            for (int column : node.columns) {
                leaf.accept(column);
            }
            return;
        }
        int lacking = node.fields.size();
        for (boolean hasField = scanner.firstField(); hasField; hasField = scanner.nextField()) {
            Node wanted = currentField(node);
            if (wanted != null) {
                walk(wanted, leaf);
                lacking--;
            } else {
                scanner.passValue();
            }
            if (lacking == 0) {
                scanner.leave();
                return;
            }
        }
    }

    private @Nullable Node currentField(Node parent) {
        for (int i = 0; i < parent.fields.size(); i++) {
            if (scanner.nameIs(parent.fields.get(i).name)) {
                return parent.fields.get(i);
            }
        }
        return null;
    }

    private @Nullable Long count() {
        Long count = scanner.integer();
        return count != null && count >= 0 ? count : null;
    }

    private @Nullable Constant bound(int column, Side side) {
        String text = scanner.text();
        if (!(columns.get(column).type() instanceof Primitive type)) {
            VariantBounds variant = variants[column];
            return variant != null && text != null ? variant.find(text) : null;
        }
        try {
            if (text != null) {
                return text(text, type);
            } else if (type.is(Kind.BOOLEAN)) {
                Boolean truth = scanner.truth();
                return truth == null ? null : new Constant.OfInt(truth ? 1 : 0);
            } else if (type.kind().isInteger()) {
                Long integer = scanner.integer();
                return integer == null ? null : Constant.exact(BigInteger.valueOf(integer), type);
            }
            String number = scanner.number();
            return number == null ? null : number(number, type, side);
        } catch (ArithmeticException | NumberFormatException | DateTimeException doesNotFit) {
            return null;
        }
    }

    private static @Nullable Constant number(String number, Primitive type, Side side) {
        if (type.is(Kind.FLOAT) || type.is(Kind.DOUBLE)) {
            return Constant.floating(type.is(Kind.FLOAT) ? Float.parseFloat(number) : Double.parseDouble(number), type);
        }
        BigDecimal value = new BigDecimal(number);
        return type.is(Kind.DECIMAL) && Math.abs((long) value.scale()) <= LARGEST_SCALE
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
