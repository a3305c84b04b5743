package io.flinkdelta.table;

import io.flinkdelta.changelog.Layout;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.MetadataColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a DDL says of its rows, apart from their columns.
 *
 * @param primaryKey positions among the physical columns; none without a key
 * @param time null without a watermark whose column the log can bound
 */
record Constraints(List<Integer> primaryKey, @Nullable TimeColumn time) {
    static Constraints of(ResolvedSchema schema, RowType physical) {
        List<Integer> key = schema.getPrimaryKey().stream()
                .flatMap(constraint -> constraint.getColumns().stream())
                .map(physical::getFieldIndex)
                .toList();
        return new Constraints(key, TimeColumn.of(schema, physical));
    }

    /** Takes the produced row: the projected paths, and then the metadata columns. */
    EventTime eventTime(List<List<Integer>> projection, List<MetadataColumn> metadata) {
        return time == null ? EventTime.OPAQUE : time.in(projection, metadata);
    }

    static LogicalType typeAt(RowType physical, List<Integer> path) {
        LogicalType type = physical;
        for (int position : path) {
            // A row's list of children is made anew for each call.
            type = type instanceof RowType row
                    ? row.getTypeAt(position)
                    : type.getChildren().get(position);
        }
        return type;
    }

    Layout layout(RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        List<LogicalType> fields = new ArrayList<>();
        projection.forEach(path -> fields.add(typeAt(physical, path)));
        metadata.forEach(column -> fields.add(column.type().toFlink().getLogicalType()));
        List<Integer> key = primaryKey.stream()
                .map(column -> projection.indexOf(List.of(column)))
                .toList();
        int changeType = metadata.indexOf(MetadataColumn.CHANGE_TYPE);
        boolean hasKey = !key.isEmpty() && !key.contains(-1);
        return new Layout(
                fields,
                hasKey ? key : IntStream.range(0, projection.size()).boxed().toList(),
                hasKey,
                changeType < 0 ? -1 : projection.size() + changeType);
    }
}
