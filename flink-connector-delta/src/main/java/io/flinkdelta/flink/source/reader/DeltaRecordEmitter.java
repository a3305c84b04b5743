package io.flinkdelta.flink.source.reader;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.runtime.SourceRuntimeConfig;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/** Emits a reader's rows, and advances the position in their split. The task thread owns it. */
final class DeltaRecordEmitter<T> implements RecordEmitter<BatchRecords, T, DeltaRecordEmitter.SplitState> {
    private final RecordFormat<T> format;
    private final @Nullable ReaderWatermarkGenerator<T> watermarks;
    private final SplitRequester requester;
    private final Counter recordsIn;

    /** A batch job takes no checkpoints, so it need not return to Flink's mailbox after each row. */
    private final boolean emitsWholeBatches;

    private final long limit;
    private long emitted;

    /** The mutable state of a split: the slice and row at which it would resume. */
    static final class SplitState {
        private final long splitBytes;
        private DeltaSourceSplit split;
        private long version;

        /**
         * The record timestamp. For a commit's rows it is the commit time, from which Flink computes the source's lag.
         */
        private long timestamp;

        private int slice;
        private long nextRow;

        SplitState(DeltaSourceSplit split) {
            this.split = split;
            nextRow = split.firstRow();
            splitBytes = split.bytes();
        }

        /** A row of the batch must be emitted before the state is next stored. */
        private void beginBatch(BatchRecords.Origin origin) {
            split = origin.split();
            slice = origin.slice();
            PlannedSlice file = split.slices().get(slice);
            version = file.isOfSnapshot()
                    ? ChangelogLayout.SNAPSHOT
                    : file.version().version();
            timestamp = file.isOfSnapshot()
                    ? TimestampAssigner.NO_TIMESTAMP
                    : requireNonNull(file.version().commitTime());
        }

        DeltaSourceSplit remainingSplit() {
            return split.from(slice, nextRow);
        }

        long splitBytes() {
            return splitBytes;
        }
    }

    DeltaRecordEmitter(SourceReaderContext context, ScanSpec spec, SourceRuntimeConfig config, RecordFormat<T> format) {
        this.format = format;
        watermarks = format.watermarks() == null
                ? null
                : new ReaderWatermarkGenerator<>(format.watermarks(), context.metricGroup());
        requester = new SplitRequester(context, spec);
        recordsIn = context.metricGroup().getIOMetricGroup().getNumRecordsInCounter();
        emitsWholeBatches = !config.isStreaming() && config.rowsPerSecond() == null;
        limit = spec.pushdowns().limit();
    }

    SplitRequester requester() {
        return requester;
    }

    long emitted() {
        return emitted;
    }

    @Nullable ReaderWatermarkGenerator<T> watermarks() {
        return watermarks;
    }

    @Override
    public void emitRecord(BatchRecords rows, SourceOutput<T> output, SplitState position) {
        if (rows.isAtFirstRow()) {
            position.beginBatch(rows.origin());
            if (rows.origin().wantsNextSplit()) {
                requester.requestEarly();
            }
        }
        emitRow(rows, output, position);
        if (emitsWholeBatches) {
            long before = emitted;
            while (emitted < limit && rows.advance()) {
                emitRow(rows, output, position);
            }
            // Flink has counted the first row.
            recordsIn.inc(emitted - before);
        }
        position.nextRow = rows.rowIndex() + 1;
    }

    private void emitRow(BatchRecords rows, SourceOutput<T> output, SplitState position) {
        T record = format.converter().convert(rows.row(), rows.isRetraction(), position.version);
        long eventTime = watermarks == null ? position.timestamp : watermarks.onRow(record, position.timestamp);
        output.collect(record, format.assignsTimestamps() ? eventTime : position.timestamp);
        emitted++;
    }
}
