package io.flinkdelta.table;

import io.flinkdelta.changelog.Layout;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.MetadataColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * What a DDL says of its rows, apart from their columns.
 *
 * @param primaryKey positions among the physical columns; none without a key
 * @param timeColumn the position of the watermark's column, if it is a physical one
 * @param isTimeOfCommit whether that column is the metadata column {@code commit-timestamp}
 */
record Constraints(List<Integer> primaryKey, @Nullable Integer timeColumn, boolean isTimeOfCommit) {
    static Constraints of(ResolvedSchema schema, RowType physical) {
        List<Integer> key = schema.getPrimaryKey().stream()
                .flatMap(constraint -> constraint.getColumns().stream())
                .map(physical::getFieldIndex)
                .toList();
        Column time = schema.getWatermarkSpecs().stream()
                .findFirst()
                .flatMap(watermark -> schema.getColumn(watermark.getRowtimeAttribute()))
                .orElse(null);
        return new Constraints(
                key,
                time != null && time.isPhysical() ? physical.getFieldIndex(time.getName()) : null,
                time instanceof Column.MetadataColumn metadata
                        && metadata.getMetadataKey()
                                .orElse(metadata.getName())
                                .equals(MetadataColumn.COMMIT_TIMESTAMP.key())
                        && metadata.getDataType()
                                .getLogicalType()
                                .copy(true)
                                .equals(MetadataColumn.COMMIT_TIMESTAMP
                                        .type()
                                        .toFlink()
                                        .getLogicalType()));
    }

    /** Takes the produced row: the projected paths, and then the metadata columns. */
    EventTime eventTime(List<List<Integer>> projection, List<MetadataColumn> metadata) {
        int output = timeColumn == null ? -1 : projection.indexOf(List.of(timeColumn));
        if (isTimeOfCommit && metadata.contains(MetadataColumn.COMMIT_TIMESTAMP)) {
            output = projection.size() + metadata.indexOf(MetadataColumn.COMMIT_TIMESTAMP);
        }
        return new EventTime(output < 0 ? null : output);
    }

    Layout layout(RowType physical, List<List<Integer>> projection, List<MetadataColumn> metadata) {
        List<LogicalType> fields = new ArrayList<>();
        for (List<Integer> path : projection) {
            LogicalType type = physical;
            for (int position : path) {
                type = type.getChildren().get(position);
            }
            fields.add(type);
        }
        metadata.forEach(column -> fields.add(column.type().toFlink().getLogicalType()));
        List<Integer> key = primaryKey.stream()
                .map(column -> projection.indexOf(List.of(column)))
                .toList();
        int changeType = metadata.indexOf(MetadataColumn.CHANGE_TYPE);
        return new Layout(
                fields, key.contains(-1) ? List.of() : key, changeType < 0 ? -1 : projection.size() + changeType);
    }
}
