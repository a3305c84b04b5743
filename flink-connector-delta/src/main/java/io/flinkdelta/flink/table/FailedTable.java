package io.flinkdelta.flink.table;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsAggregatePushDown;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;

/**
 * A source or sink whose creation has failed. It throws that failure when the planner first uses it: see
 * {@link CredentialGuard}. The first use by a compiled plan is a pushdown, so it has the same abilities as a working source.
 */
@Internal
public record FailedTable(RuntimeException failure)
        implements ScanTableSource,
                SupportsReadingMetadata,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsAggregatePushDown,
                SupportsWatermarkPushDown,
                DynamicTableSink {
    @Override
    public ChangelogMode getChangelogMode() {
        throw failure;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        throw failure;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        throw failure;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        throw failure;
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        throw failure;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType producedType) {
        throw failure;
    }

    @Override
    public boolean supportsNestedProjection() {
        throw failure;
    }

    @Override
    public void applyProjection(int[][] paths, DataType producedType) {
        throw failure;
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> conditions) {
        throw failure;
    }

    @Override
    public void applyLimit(long rows) {
        throw failure;
    }

    @Override
    public boolean applyAggregates(List<int[]> groupings, List<AggregateExpression> calls, DataType producedType) {
        throw failure;
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        throw failure;
    }

    @Override
    public FailedTable copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "Delta table that cannot be opened";
    }
}
