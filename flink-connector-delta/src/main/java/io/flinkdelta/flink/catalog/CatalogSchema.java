package io.flinkdelta.flink.catalog;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.log.parse.ColumnComments;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.catalog.metastore.Metastore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Converts a snapshot's schema to a Flink schema. An unreadable column is declared too, so that SELECT * fails and
 * names it.
 */
final class CatalogSchema {
    private final Schema.Builder schema = Schema.newBuilder();
    private final List<String> unreadable = new ArrayList<>();
    private final Snapshot snapshot;

    private final String metastoreComment;
    private final List<RowType.RowField> fields = new ArrayList<>();

    /** A comment in the metastore wins over the log's, because a catalog service can change one without a commit. */
    CatalogSchema(Snapshot snapshot, Metastore.@Nullable Entry entry) {
        this.snapshot = snapshot;
        metastoreComment = entry == null ? "" : entry.comment();
        Map<String, String> columnComments = entry == null ? Map.of() : entry.columnComments();
        ColumnComments comments = ColumnComments.of(snapshot);

        List<Field> columns = snapshot.schema().fields();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            DataType type = type(column.name(), column.type(), comments.ofChild(i));
            // Writers do not enforce NOT NULL on nested fields, so only top-level columns keep it.
            DataType declared = column.nullable() ? type : type.notNull();
            fields.add(new RowType.RowField(column.name(), declared.getLogicalType()));
            schema.column(column.name(), declared)
                    .withComment(columnComments.getOrDefault(column.name(), comments.ofField(i)));
        }
    }

    Schema schema() {
        return schema.build();
    }

    RowType rowType() {
        return new RowType(false, fields);
    }

    List<String> partitionKeys() {
        return snapshot.partitionColumns().stream()
                .filter(PartitionColumn::hasValues)
                .map(Field::name)
                .toList();
    }

    /**
     * Returns the table's description, followed by a note on any unreadable columns. Returns null if both are empty.
     */
    @Nullable String comment() {
        String note =
                unreadable.isEmpty() ? "" : "Declared BYTES, but cannot be read: " + String.join(", ", unreadable);
        String description =
                metastoreComment.isEmpty() ? snapshot.metadata().description().comment() : metastoreComment;
        String comment = (description + "\n" + note).strip();
        return comment.isEmpty() ? null : comment;
    }

    private DataType type(String path, ColumnType type, ColumnComments comments) {
        if (type instanceof Struct struct && !struct.fields().isEmpty()) {
            return row(path, struct, comments);
        } else if (type instanceof ArrayOf list) {
            return DataTypes.ARRAY(type(path + ".element", list.element(), comments.ofChild(0)));
        } else if (type instanceof MapOf map) {
            return DataTypes.MAP(
                    type(path + ".key", map.key(), comments.ofChild(0)),
                    type(path + ".value", map.value(), comments.ofChild(1)));
        } else if (type instanceof Primitive) {
            return type.toFlink();
        }
        unreadable.add("%s (%s)".formatted(path, type.describe()));
        return DataTypes.BYTES();
    }

    private DataType row(String path, Struct struct, ColumnComments comments) {
        List<DataTypes.Field> nested = new ArrayList<>();
        for (int i = 0; i < struct.fields().size(); i++) {
            Field field = struct.fields().get(i);
            DataType type = type(path + "." + field.name(), field.type(), comments.ofChild(i));
            String comment = comments.ofField(i);
            nested.add(
                    comment == null
                            ? DataTypes.FIELD(field.name(), type)
                            : DataTypes.FIELD(field.name(), type, comment));
        }
        return DataTypes.ROW(nested);
    }
}
