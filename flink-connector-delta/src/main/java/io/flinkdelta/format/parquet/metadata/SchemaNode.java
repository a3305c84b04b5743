package io.flinkdelta.format.parquet.metadata;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.types.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A field of a file's schema, with its levels.
 *
 * @param naming builds the field's path on demand. Storing every path could take far more memory than the footer
 * @param definition the definition level from which this field is present
 * @param repetition the number of repeated fields on the path to this field, itself included
 * @param column the index of the field's chunk in a row group. For a group, it is that of its first leaf
 */
@Internal
public record SchemaNode(
        SchemaElement element,
        Supplier<String> naming,
        int definition,
        int repetition,
        int column,
        List<SchemaNode> children) {

    /** Builds the tree from the footer's depth-first list. */
    public static SchemaNode parse(List<SchemaElement> elements) {
        return new Parser(elements.iterator()).next(() -> "", 0, 0, 0);
    }

    public String name() {
        return element.getName();
    }

    public String path() {
        return naming.get();
    }

    public boolean isLeaf() {
        return children.isEmpty() && element.isSetType();
    }

    public boolean isRepeated() {
        return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    public boolean isList() {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    public boolean isMap() {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }

    /** Whether the field has the UNKNOWN logical type, which Arrow writes for a column of only nulls. */
    public boolean isAlwaysNull() {
        return element.isSetLogicalType() && element.getLogicalType().isSetUNKNOWN();
    }

    /** The leaves at and below this node. */
    public Stream<SchemaNode> leaves() {
        return isLeaf() ? Stream.of(this) : children.stream().flatMap(SchemaNode::leaves);
    }

    /** The error for a field that cannot be read as the wanted type. The text says what the file stores instead. */
    public FormatException mismatch(String stored, ColumnType wanted) {
        return UnsupportedException.schemaMismatch(
                "its column `%s` is %s, which cannot be read as %s".formatted(path(), stored, wanted.describe()));
    }

    private static final class Parser {
        private final Iterator<SchemaElement> elements;
        private int leaves;

        Parser(Iterator<SchemaElement> elements) {
            this.elements = elements;
        }

        SchemaNode next(Supplier<String> parentPath, int parentDefinition, int parentRepetition, int depth) {
            if (!elements.hasNext()) {
                throw new FormatException("its schema is cut short");
            }
            if (depth > Limits.PARQUET_DEPTH) {
                throw new LimitException("its schema is nested over " + Limits.PARQUET_DEPTH + " deep");
            }
            SchemaElement element = elements.next();
            // Writers give the root any repetition, but it has no meaning there.
            FieldRepetitionType kind = depth == 0 ? FieldRepetitionType.REQUIRED : element.getRepetition_type();
            if (kind == null) {
                throw new FormatException("field `" + element.getName() + "` has no repetition");
            }
            int definition = parentDefinition + (kind == FieldRepetitionType.REQUIRED ? 0 : 1);
            int repetition = parentRepetition + (kind == FieldRepetitionType.REPEATED ? 1 : 0);
            Supplier<String> path = () -> (depth > 1 ? parentPath.get() + "." : "") + element.getName();
            int column = leaves;
            List<SchemaNode> children = new ArrayList<>();
            for (int i = 0; i < element.getNum_children(); i++) {
                children.add(next(path, definition, repetition, depth + 1));
            }
            SchemaNode node = new SchemaNode(element, path, definition, repetition, column, children);
            leaves += node.isLeaf() ? 1 : 0;
            return node;
        }
    }
}
