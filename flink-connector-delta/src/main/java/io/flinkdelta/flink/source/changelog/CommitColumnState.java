package io.flinkdelta.flink.source.changelog;

import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;

/**
 * Keeps the commit columns of each emitted row in keyed state, and gives the same values to the row's retraction. Joins
 * and aggregates match a retraction by all its values, but the files show only which commit deleted a row. The task
 * thread owns this.
 */
final class CommitColumnState {
    private static final int WIDTH = 3;

    private final CommitColumns columns;
    private final MapState<Long, long[]> origins;
    private final Consumer<RowData> output;

    CommitColumnState(CommitColumns columns, MapState<Long, long[]> origins, Consumer<RowData> output) {
        this.columns = columns;
        this.origins = origins;
        this.output = output;
    }

    /**
     * Maps a row's {@linkplain ChangelogLayout#contentHashOf content hash} to three numbers for each copy of the row in
     * the table: its version, its timestamp in epoch milliseconds, and the byte value of its {@link RowKind}.
     */
    static MapStateDescriptor<Long, long[]> descriptor() {
        return new MapStateDescriptor<>("origins-v1", LongSerializer.INSTANCE, LongPrimitiveArraySerializer.INSTANCE);
    }

    /** Emits a change. The row arrives with the commit columns of the commit that made the change. */
    void emit(GenericRowData row, long contentHash) throws Exception {
        RowKind kind = row.getRowKind();
        long[] change = originOf(row);
        long[] known = origins.get(contentHash);
        if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
            long[] all = known == null ? new long[WIDTH] : Arrays.copyOf(known, known.length + WIDTH);
            System.arraycopy(change, 0, all, all.length - WIDTH, WIDTH);
            origins.put(contentHash, all);
            emit(row, kind, change);
        } else if (known == null) {
            // The row is from before the job's start. A keyed sink deletes it by its key.
            emit(row, kind, change);
        } else {
            if (known.length == WIDTH) {
                origins.remove(contentHash);
            } else {
                origins.put(contentHash, Arrays.copyOfRange(known, WIDTH, known.length));
            }
            retract(row, known, change);
        }
    }

    /**
     * A temporal join takes the time of a delete from the deleted row, and ignores UPDATE_BEFORE. So where the
     * timestamp is the event time, the row is first updated to the time of its deletion.
     */
    private void retract(GenericRowData row, long[] origin, long[] change) {
        if (row.getRowKind() == RowKind.DELETE && columns.isEventTime()) {
            emit(row, RowKind.UPDATE_BEFORE, origin);
            emit(row, RowKind.UPDATE_AFTER, change);
            emit(row, RowKind.DELETE, change);
        } else {
            emit(row, row.getRowKind(), origin);
        }
    }

    private long[] originOf(GenericRowData row) {
        return new long[] {
            columns.version() < 0 ? 0 : row.getLong(columns.version()),
            columns.timestamp() < 0
                    ? 0
                    : row.getTimestamp(columns.timestamp(), 3).getMillisecond(),
            row.getRowKind().toByteValue()
        };
    }

    private void emit(GenericRowData values, RowKind kind, long[] origin) {
        GenericRowData row = new GenericRowData(kind, values.getArity());
        for (int i = 0; i < row.getArity(); i++) {
            if (i == columns.version()) {
                row.setField(i, origin[0]);
            } else if (i == columns.timestamp()) {
                row.setField(i, TimestampData.fromEpochMillis(origin[1]));
            } else if (i == columns.changeType()) {
                row.setField(i, ChangeTypes.of(RowKind.fromByteValue((byte) origin[2])));
            } else {
                row.setField(i, values.getField(i));
            }
        }
        output.accept(row);
    }
}
