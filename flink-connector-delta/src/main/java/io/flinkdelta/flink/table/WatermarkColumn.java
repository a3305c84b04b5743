package io.flinkdelta.flink.table;

import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The column behind a DDL's watermark, if the log has bounds for it.
 *
 * @param path the positions among the physical columns. It is empty for the metadata column {@code commit-timestamp}
 * @param millisPerUnit see {@link EventTimeSpec}
 */
record WatermarkColumn(List<Integer> path, @Nullable Integer millisPerUnit) {
    /** Flink gives a computed column only as SQL, with every name quoted. */
    private static final String FIELD = "`[^`]+`(?:\\.`[^`]+`)*";

    private static final Pattern ALIAS = Pattern.compile(FIELD);
    private static final Pattern EPOCH =
            Pattern.compile("`?TO_TIMESTAMP_LTZ`?\\((" + FIELD + "), ([03])\\)", Pattern.CASE_INSENSITIVE);

    /** This cast is common, because a catalog declares timestamps with six digits and a watermark needs three. */
    private static final Pattern TO_MILLIS =
            Pattern.compile("CAST\\((" + FIELD + ") AS TIMESTAMP[^`()]*\\(3\\)[^`()]*\\)", Pattern.CASE_INSENSITIVE);

    /**
     * Returns null without a watermark. It also returns null for an unrecognised expression, which may not increase
     * with its arguments.
     */
    static @Nullable WatermarkColumn of(ResolvedSchema schema, RowType physical) {
        Column column = schema.getWatermarkSpecs().stream()
                .findFirst()
                .flatMap(watermark -> schema.getColumn(watermark.getRowtimeAttribute()))
                .orElse(null);
        if (column instanceof Column.ComputedColumn computed) {
            return ofExpression(computed.getExpression(), physical);
        } else if (column instanceof Column.MetadataColumn metadata) {
            MetadataColumn commitTime = MetadataColumn.COMMIT_TIMESTAMP;
            boolean isCommitTime =
                    metadata.getMetadataKey().orElse(metadata.getName()).equals(commitTime.key())
                            && metadata.getDataType()
                                    .getLogicalType()
                                    .copy(true)
                                    .equals(commitTime.type().toFlink().getLogicalType());
            return isCommitTime ? new WatermarkColumn(List.of(), null) : null;
        }
        return column == null ? null : new WatermarkColumn(List.of(physical.getFieldIndex(column.getName())), null);
    }

    private static @Nullable WatermarkColumn ofExpression(ResolvedExpression expression, RowType physical) {
        String sql;
        try {
            sql = expression.asSerializableString();
        } catch (TableException inlineFunction) {
            return null;
        }
        Matcher epoch = EPOCH.matcher(sql);
        if (epoch.matches()) {
            return find(epoch.group(1), physical, epoch.group(2).equals("0") ? 1000 : 1);
        }
        Matcher cast = TO_MILLIS.matcher(sql);
        if (cast.matches()) {
            WatermarkColumn column = find(cast.group(1), physical, null);
            // A cast between a wall-clock time and an instant depends on the session's zone, so the column's bounds
            // would not hold.
            LogicalTypeRoot root =
                    expression.getOutputDataType().getLogicalType().getTypeRoot();
            return column != null && FlinkTypes.typeAt(physical, column.path()).is(root) ? column : null;
        }
        return ALIAS.matcher(sql).matches() ? find(sql, physical, null) : null;
    }

    private static @Nullable WatermarkColumn find(String field, RowType physical, @Nullable Integer millisPerUnit) {
        List<Integer> path = new ArrayList<>();
        LogicalType type = physical;
        for (String name : field.substring(1, field.length() - 1).split("`\\.`", -1)) {
            int position = type instanceof RowType row ? row.getFieldIndex(name) : -1;
            if (position < 0) {
                return null;
            }
            path.add(position);
            type = type.getChildren().get(position);
        }
        return millisPerUnit == null || type.is(LogicalTypeFamily.INTEGER_NUMERIC)
                ? new WatermarkColumn(path, millisPerUnit)
                : null;
    }

    /** Locates the column in the produced row, which has the projected paths followed by the metadata columns. */
    EventTimeSpec toEventTime(List<List<Integer>> projection, List<MetadataColumn> metadata) {
        if (path.isEmpty() && metadata.contains(MetadataColumn.COMMIT_TIMESTAMP)) {
            return new EventTimeSpec(
                    projection.size() + metadata.indexOf(MetadataColumn.COMMIT_TIMESTAMP), List.of(), null);
        }
        for (int depth = path.size(); depth > 0; depth--) {
            int output = projection.indexOf(path.subList(0, depth));
            if (output >= 0) {
                return new EventTimeSpec(output, path.subList(depth, path.size()), millisPerUnit);
            }
        }
        return EventTimeSpec.OPAQUE;
    }
}
