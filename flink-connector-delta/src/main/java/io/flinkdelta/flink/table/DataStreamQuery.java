package io.flinkdelta.flink.table;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.Expression;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * What a DataStream program has asked its builder for. Columns are named as the user typed them.
 *
 * @param columns the selected columns, or none for all
 * @param types other types for some columns than the table's own
 * @param eventTime the name of a column or a metadata column, or null
 */
@Internal
public record DataStreamQuery(
        List<String> columns,
        Map<String, LogicalType> types,
        List<String> metadata,
        List<Expression> filters,
        List<String> primaryKey,
        @Nullable String eventTime) {}
