package io.flinkdelta.catalog;

import io.flinkdelta.log.Comments;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.split.Binding.PartitionColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** Declares all the columns of a snapshot. One that cannot be read is declared too, so that SELECT * fails and names it. */
final class Columns {
    private final Schema.Builder schema = Schema.newBuilder();
    private final List<String> unreadable = new ArrayList<>();
    private final Snapshot snapshot;

    Columns(Snapshot snapshot) {
        this.snapshot = snapshot;
        Comments comments = Comments.of(snapshot);

        List<Field> columns = snapshot.schema().fields();
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            DataType type = type(column.name(), column.type(), comments.within(i));
            // Writers do not hold to the nullability of what is nested, so only a column gets its own.
            schema.column(column.name(), column.nullable() ? type : type.notNull())
                    .withComment(comments.on(i));
        }
    }

    Schema schema() {
        return schema.build();
    }

    List<String> partitionKeys() {
        return snapshot.partitionColumns().stream()
                .filter(PartitionColumn::hasValues)
                .map(Field::name)
                .toList();
    }

    /** The table's description, and what cannot be read; null if there is neither. */
    @Nullable String comment() {
        String note =
                unreadable.isEmpty() ? "" : "Declared BYTES, but cannot be read: " + String.join(", ", unreadable);
        String comment = (snapshot.metadata().label().description() + "\n" + note).strip();
        return comment.isEmpty() ? null : comment;
    }

    private DataType type(String path, ColumnType type, Comments comments) {
        if (type instanceof Struct struct && !struct.fields().isEmpty()) {
            return row(path, struct, comments);
        } else if (type instanceof ListOf list) {
            return DataTypes.ARRAY(type(path + ".element", list.element(), comments.within(0)));
        } else if (type instanceof MapOf map) {
            return DataTypes.MAP(
                    type(path + ".key", map.key(), comments.within(0)),
                    type(path + ".value", map.value(), comments.within(1)));
        } else if (type instanceof Primitive) {
            return type.toFlink();
        }
        unreadable.add("%s (%s)".formatted(path, type.describe()));
        return DataTypes.BYTES();
    }

    private DataType row(String path, Struct struct, Comments comments) {
        List<DataTypes.Field> fields = new ArrayList<>();
        for (int i = 0; i < struct.fields().size(); i++) {
            Field field = struct.fields().get(i);
            DataType type = type(path + "." + field.name(), field.type(), comments.within(i));
            String comment = comments.on(i);
            fields.add(
                    comment == null
                            ? DataTypes.FIELD(field.name(), type)
                            : DataTypes.FIELD(field.name(), type, comment));
        }
        return DataTypes.ROW(fields);
    }
}
