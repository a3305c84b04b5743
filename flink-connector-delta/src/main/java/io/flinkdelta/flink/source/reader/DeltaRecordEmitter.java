package io.flinkdelta.flink.source.reader;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.flink.source.changelog.ChangelogLayout;
import io.flinkdelta.flink.source.changelog.RowTagger;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Emits a reader's rows, and advances the position in their split. The task thread owns it. */
final class DeltaRecordEmitter implements RecordEmitter<BatchRecords, RowData, DeltaRecordEmitter.SplitState> {
    private final @Nullable ReaderWatermarkGenerator watermarks;
    private final @Nullable RowTagger rowTagger;
    private long emitted;

    /** The mutable state of a split: the slice and row at which it would resume. */
    static final class SplitState {
        private final DeltaSourceSplit split;
        private final long version;

        /**
         * The record timestamp. For a commit's rows it is the commit time, from which Flink computes the source's lag.
         */
        private final long timestamp;

        private int slice;
        private long nextRow;

        SplitState(DeltaSourceSplit split) {
            this.split = split;
            nextRow = split.firstRow();
            version = split.isOfSnapshot()
                    ? ChangelogLayout.SNAPSHOT
                    : split.snapshot().version();
            timestamp = split.isOfSnapshot()
                    ? TimestampAssigner.NO_TIMESTAMP
                    : requireNonNull(split.snapshot().commitTime());
        }

        DeltaSourceSplit remainingSplit() {
            return split.from(slice, nextRow);
        }

        long splitBytes() {
            return split.bytes();
        }
    }

    DeltaRecordEmitter(@Nullable ReaderWatermarkGenerator watermarks, @Nullable ChangelogLayout changelog) {
        this.watermarks = watermarks;
        rowTagger = changelog == null ? null : new RowTagger(changelog);
    }

    long emitted() {
        return emitted;
    }

    @Nullable ReaderWatermarkGenerator watermarks() {
        return watermarks;
    }

    @Override
    public void emitRecord(BatchRecords rows, SourceOutput<RowData> output, SplitState position) {
        RowData row = rows.row();
        if (watermarks != null) {
            watermarks.onRow(row, position.timestamp);
        }
        output.collect(
                rowTagger == null ? row : rowTagger.tag(row, rows.isRetraction(), position.version),
                position.timestamp);
        emitted++;
        position.slice = rows.slice();
        position.nextRow = rows.rowIndex() + 1;
    }
}
