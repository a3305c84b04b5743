package io.flinkdelta.source;

import io.flinkdelta.changelog.VersionMark;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.plan.JoinKeys;
import io.flinkdelta.plan.Parallelism;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import io.flinkdelta.state.EnumeratorStateSerializer;
import io.flinkdelta.state.SplitSerializer;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.watermark.WatermarkDeclaration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a snapshot of a Delta table, its commits, or one and then the other. */
@Internal
public final class DeltaSource
        implements Source<RowData, Split, EnumeratorState>, DynamicParallelismInference, LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private static final Logger LOG = LoggerFactory.getLogger(DeltaSource.class);

    private final ScanSpec spec;
    private final Delivery delivery;
    private final @Nullable JoinPruning joinPruning;
    private transient @Nullable EnumeratorMetrics metrics;

    /** Takes null unless a join may prune the scan's partitions. */
    public DeltaSource(ScanSpec spec, Delivery delivery, @Nullable JoinPruning joinPruning) {
        this.delivery = delivery;
        this.spec = spec;
        this.joinPruning = joinPruning;
    }

    @Override
    public int inferParallelism(Context context) {
        JoinKeys keys = context.getDynamicFilteringInfo()
                .map(sent -> joinPruning == null ? null : joinPruning.keysOf(sent))
                .orElse(JoinKeys.ANY);
        try {
            return Parallelism.infer(
                    spec, keys, context.getDataVolumePerTask(), context.getParallelismInferenceUpperBound());
        } catch (IOException | DeltaReadException e) {
            // The enumerator reports it, in a way that decides whether the job restarts.
            LOG.warn("Cannot size the scan of the Delta table at {}", spec.table(), e);
            return 1;
        }
    }

    @Override
    public Boundedness getBoundedness() {
        return spec.lastVersion() <= spec.snapshot().version() ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public LineageVertex getLineageVertex() {
        return Lineage.of(spec, getBoundedness());
    }

    @Override
    public Set<? extends WatermarkDeclaration> declareWatermarks() {
        return spec.isChangelog() ? Set.of(VersionMark.declaration()) : Set.of();
    }

    @Override
    public SplitEnumerator<Split, EnumeratorState> createEnumerator(SplitEnumeratorContext<Split> context) {
        try {
            return restoreEnumerator(context, EnumeratorState.initial(spec));
        } catch (DeltaReadException e) {
            throw Failures.toJobFailure(e);
        }
    }

    /** The state's position wins over the start that this job was planned with. */
    @Override
    public SplitEnumerator<Split, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<Split> context, EnumeratorState state) {
        metrics = metrics != null ? metrics : new EnumeratorMetrics();
        return new Enumerator(context, spec, delivery, joinPruning, metrics, state);
    }

    @Override
    public SourceReader<RowData, Split> createReader(SourceReaderContext context) {
        return new RowReader(context, spec, delivery);
    }

    @Override
    public SimpleVersionedSerializer<Split> getSplitSerializer() {
        return new SplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new CoordinatorSerializer(new EnumeratorStateSerializer(), spec.snapshot());
    }
}
