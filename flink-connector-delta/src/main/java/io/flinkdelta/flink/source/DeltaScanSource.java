package io.flinkdelta.flink.source;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.internals.ReaderOperator;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.changelog.VersionWatermark;
import io.flinkdelta.flink.source.enumerator.DeltaSourceEnumerator;
import io.flinkdelta.flink.source.enumerator.DynamicFilterDecoder;
import io.flinkdelta.flink.source.enumerator.EnumeratorMetrics;
import io.flinkdelta.flink.source.event.ExecutionEvent;
import io.flinkdelta.flink.source.reader.DeltaSourceReader;
import io.flinkdelta.flink.source.reader.RecordFormat;
import io.flinkdelta.flink.source.runtime.Execution;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.split.ParallelismInference;
import io.flinkdelta.flink.source.state.DeferredFailureSerializer;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.source.state.EnumeratorStateSerializer;
import io.flinkdelta.flink.source.state.SplitSerializer;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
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
public final class DeltaScanSource
        implements Source<RowData, DeltaSourceSplit, EnumeratorState>,
                DynamicParallelismInference,
                LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private static final Logger LOG = LoggerFactory.getLogger(DeltaScanSource.class);

    private final ScanSpec spec;
    private final SourceRuntimeConfig config;
    private final @Nullable DynamicFilterDecoder dynamicFilter;
    private transient @Nullable EnumeratorMetrics metrics;

    /** The dynamic filter is null unless a join may prune the scan's partitions. */
    public DeltaScanSource(ScanSpec spec, SourceRuntimeConfig config, @Nullable DynamicFilterDecoder dynamicFilter) {
        this.config = config;
        this.spec = spec;
        this.dynamicFilter = dynamicFilter;
    }

    @Override
    public int inferParallelism(Context context) {
        JoinKeyFilter keys = context.getDynamicFilteringInfo()
                .map(sent -> dynamicFilter == null ? null : dynamicFilter.decode(sent))
                .orElse(JoinKeyFilter.ANY);
        try {
            return ParallelismInference.infer(
                    spec, keys, context.getDataVolumePerTask(), context.getParallelismInferenceUpperBound());
        } catch (IOException | DeltaReadException e) {
            // The enumerator will report the failure, and decide whether the job restarts.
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
        return DeltaLineageVertex.of(spec, getBoundedness());
    }

    @Override
    public Set<? extends WatermarkDeclaration> declareWatermarks() {
        return spec.isChangelog() ? Set.of(VersionWatermark.declaration()) : Set.of();
    }

    @Override
    public SplitEnumerator<DeltaSourceSplit, EnumeratorState> createEnumerator(
            SplitEnumeratorContext<DeltaSourceSplit> context) {
        try {
            return restoreEnumerator(context, EnumeratorState.initial(spec));
        } catch (DeltaReadException e) {
            throw JobFailures.toJobFailure(e);
        }
    }

    /** The state's position wins over the start that this job was planned with. */
    @Override
    public SplitEnumerator<DeltaSourceSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<DeltaSourceSplit> context, EnumeratorState state) {
        metrics = metrics != null ? metrics : new EnumeratorMetrics();
        return new DeltaSourceEnumerator(context, spec, config, dynamicFilter, metrics, state);
    }

    @Override
    public SourceReader<RowData, DeltaSourceSplit> createReader(SourceReaderContext context) {
        SourceRuntimeConfig known = configOfTask(context);
        return new DeltaSourceReader<>(context, spec, known, RecordFormat.ofRows(known));
    }

    /** Creates a reader for a DataStream program that has given its watermark strategy to {@code fromSource}. */
    public <T> SourceReader<T, DeltaSourceSplit> createReader(
            SourceReaderContext context, Function<RowData, T> converter) {
        SourceRuntimeConfig known = configOfTask(context);
        WatermarkStrategy<T> watermarks =
                known.isStreaming() ? new ReaderOperator(context).takeWatermarkStrategy() : null;
        return new DeltaSourceReader<>(
                context,
                spec,
                known,
                new RecordFormat<>((row, isRetraction, version) -> converter.apply(row), watermarks, true));
    }

    private SourceRuntimeConfig configOfTask(SourceReaderContext context) {
        if (config.execution() != Execution.UNKNOWN) {
            return config;
        }
        ReaderOperator operator = new ReaderOperator(context);
        ChangelogLayout changelog = config.changelog();
        if (operator.isBatch() && changelog != null && changelog.diff() == null) {
            throw JobFailures.toJobFailure(
                    spec.table()
                            .error(
                                    "A changelog needs the streaming runtime, because batch operators may reorder its rows. Use that, or set 'scan.on-change' to 'diff'."));
        }
        Execution execution = Execution.of(operator.isBatch(), operator.jobConfiguration());
        context.sendSourceEventToCoordinator(new ExecutionEvent(execution));
        return config.with(execution);
    }

    @Override
    public SimpleVersionedSerializer<DeltaSourceSplit> getSplitSerializer() {
        return new SplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return new DeferredFailureSerializer(new EnumeratorStateSerializer(), spec.snapshot());
    }
}
