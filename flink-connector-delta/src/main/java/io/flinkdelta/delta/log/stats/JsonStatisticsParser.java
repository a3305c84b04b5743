package io.flinkdelta.delta.log.stats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.ParsedTime;
import io.flinkdelta.common.types.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Parses the {@code stats} JSON of add actions. A value of the wrong type counts as unknown, and malformed text makes
 * all values unknown. Owned by one thread.
 */
@Internal
public final class JsonStatisticsParser {
    /** Rescaling a BigDecimal would expand an exponent of any size. */
    private static final int MAX_SCALE = 400;

    private static final byte[] ROWS = "numRecords".getBytes(UTF_8);
    private static final byte[] MINS = "minValues".getBytes(UTF_8);
    private static final byte[] MAXES = "maxValues".getBytes(UTF_8);
    private static final byte[] NULLS = "nullCount".getBytes(UTF_8);
    private static final byte[] TIGHT = "tightBounds".getBytes(UTF_8);

    private final List<StatisticsColumn> columns;
    private final Node root = new Node(new byte[0]);
    private final JsonScanner scanner = new JsonScanner();
    private final @Nullable VariantStatistics[] variants;
    private final @Nullable Constant[] mins;
    private final @Nullable Constant[] maxes;
    private final @Nullable Long[] nulls;

    /**
     * A node in the tree of requested names. It has the requested fields below it, and the indexes of the columns that
     * end at it.
     */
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

    public JsonStatisticsParser(List<StatisticsColumn> columns) {
        this.columns = columns;
        variants = VariantStatistics.of(columns);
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

    public FileStatistics parse(byte[] utf8, int start, int length) {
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
        boolean isTight = false;
        for (boolean hasField = scanner.firstField(); hasField; hasField = scanner.nextField()) {
            if (scanner.nameIs(MINS)) {
                walk(root, column -> mins[column] = bound(column, StatsBoundWidener.LOWER));
            } else if (scanner.nameIs(MAXES)) {
                walk(root, column -> maxes[column] = bound(column, StatsBoundWidener.UPPER));
            } else if (scanner.nameIs(NULLS)) {
                walk(root, column -> nulls[column] = count());
            } else if (scanner.nameIs(TIGHT)) {
                scanner.skipValue();
                isTight = Boolean.TRUE.equals(scanner.bool());
            } else {
                boolean isRows = scanner.nameIs(ROWS);
                scanner.skipValue();
                rows = isRows ? count() : rows;
            }
        }
        ColumnBounds[] bounds = new ColumnBounds[columns.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = columns.get(i).bounds(mins[i], maxes[i], nulls[i], rows);
        }
        return new FileStatistics(rows, Arrays.asList(bounds), isTight);
    }

    /** Skips a value, and calls {@code leaf} right after skipping the value of each requested column inside it. */
    private void walk(Node node, IntConsumer leaf) {
        if (!scanner.isAtObject()) {
            scanner.skipValue();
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
                scanner.skipValue();
            }
            if (lacking == 0) {
                scanner.skipToEnd();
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

    private @Nullable Constant bound(int column, StatsBoundWidener widener) {
        String text = scanner.text();
        if (!(columns.get(column).type() instanceof Primitive type)) {
            VariantStatistics variant = variants[column];
            return variant != null && text != null ? variant.find(text) : null;
        }
        try {
            if (text != null) {
                return text(text, type);
            } else if (type.is(TypeKind.BOOLEAN)) {
                Boolean truth = scanner.bool();
                return truth == null ? null : new Constant.OfInt(truth ? 1 : 0);
            } else if (type.kind().isInteger()) {
                Long integer = scanner.integer();
                return integer == null ? null : Constant.exact(BigInteger.valueOf(integer), type);
            }
            String number = scanner.number();
            return number == null ? null : number(number, type, widener);
        } catch (ArithmeticException | NumberFormatException | DateTimeException doesNotFit) {
            return null;
        }
    }

    private static @Nullable Constant number(String number, Primitive type, StatsBoundWidener widener) {
        if (type.is(TypeKind.FLOAT) || type.is(TypeKind.DOUBLE)) {
            return Constant.floating(
                    type.is(TypeKind.FLOAT) ? Float.parseFloat(number) : Double.parseDouble(number), type);
        }
        BigDecimal value = new BigDecimal(number);
        return type.is(TypeKind.DECIMAL) && Math.abs((long) value.scale()) <= MAX_SCALE
                ? Constant.exact(
                        value.setScale(type.scale(), widener.outwardRounding()).unscaledValue(), type)
                : null;
    }

    private static @Nullable Constant text(String text, Primitive type) {
        if (type.is(TypeKind.STRING)) {
            return Constant.utf8(text);
        } else if (type.is(TypeKind.DATE)) {
            return new Constant.OfInt(Math.toIntExact(LocalDate.parse(text).toEpochDay()));
        } else if (!type.kind().isTimestamp()) {
            return null;
        }
        ParsedTime time = ParsedTime.parse(text);
        // Without an offset, an instant is in a zone that the log does not name.
        return type.is(TypeKind.TIMESTAMP) && time.offset() == null
                ? null
                : new Constant.OfLong(Micros.of(time.toInstant(ZoneOffset.UTC)));
    }
}
