package io.flinkdelta.source;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.changelog.Layout;
import io.flinkdelta.changelog.Tagger;
import io.flinkdelta.split.Split;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Emits a reader's rows, and moves their split's position along. The task thread owns it. */
final class RowEmitter implements RecordEmitter<FetchedRows, RowData, RowEmitter.Position> {
    private final @Nullable RowWatermarks watermarks;
    private final @Nullable Tagger tagger;
    private long emitted;

    /** Where a split would resume. */
    static final class Position {
        private final Split split;
        private final long version;

        /** A commit's rows carry its time, from which Flink works out the source's lag. */
        private final long timestamp;

        private int slice;
        private long nextRow;

        Position(Split split) {
            this.split = split;
            nextRow = split.firstRow();
            version = split.isOfSnapshot() ? Layout.SNAPSHOT : split.snapshot().version();
            timestamp = split.isOfSnapshot()
                    ? TimestampAssigner.NO_TIMESTAMP
                    : requireNonNull(split.snapshot().commitTime());
        }

        Split rest() {
            return split.from(slice, nextRow);
        }

        long splitBytes() {
            return split.bytes();
        }
    }

    RowEmitter(@Nullable RowWatermarks watermarks, @Nullable Layout changelog) {
        this.watermarks = watermarks;
        tagger = changelog == null ? null : new Tagger(changelog);
    }

    long emitted() {
        return emitted;
    }

    @Nullable RowWatermarks watermarks() {
        return watermarks;
    }

    @Override
    public void emitRecord(FetchedRows rows, SourceOutput<RowData> output, Position position) {
        RowData row = rows.row();
        if (watermarks != null) {
            watermarks.onRow(row, position.timestamp);
        }
        output.collect(
                tagger == null ? row : tagger.tag(row, rows.isRetraction(), position.version), position.timestamp);
        emitted++;
        position.slice = rows.slice();
        position.nextRow = rows.rowIndex() + 1;
    }
}
