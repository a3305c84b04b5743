package io.flinkdelta.source;

import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import io.flinkdelta.state.EnumeratorStateSerializer;
import io.flinkdelta.state.SplitSerializer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.table.data.RowData;

/** Reads one version of a Delta table. */
@Internal
public final class DeltaSource implements Source<RowData, Split, EnumeratorState> {
    private static final long serialVersionUID = 1L;

    private final ScanSpec spec;

    public DeltaSource(ScanSpec spec) {
        this.spec = spec;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SplitEnumerator<Split, EnumeratorState> createEnumerator(SplitEnumeratorContext<Split> context) {
        return new SnapshotEnumerator(context, spec, EnumeratorState.initial(spec.snapshot()));
    }

    /** The state's version wins over the one that this job was planned with. */
    @Override
    public SplitEnumerator<Split, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<Split> context, EnumeratorState state) {
        return new SnapshotEnumerator(context, spec, state);
    }

    @Override
    public SourceReader<RowData, Split> createReader(SourceReaderContext context) {
        return new RowReader(context, spec);
    }

    @Override
    public SimpleVersionedSerializer<Split> getSplitSerializer() {
        return new SplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new EnumeratorStateSerializer();
    }
}
