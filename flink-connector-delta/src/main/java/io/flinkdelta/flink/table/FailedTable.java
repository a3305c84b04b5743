package io.flinkdelta.flink.table;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.types.DataType;

/**
 * A source or sink whose creation has failed. It throws that failure when the planner first uses it: see
 * {@link CredentialGuard}.
 */
@Internal
public record FailedTable(RuntimeException failure)
        implements ScanTableSource, SupportsReadingMetadata, DynamicTableSink {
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
    public FailedTable copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "Delta table that cannot be opened";
    }
}
