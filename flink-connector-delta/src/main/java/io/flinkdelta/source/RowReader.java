package io.flinkdelta.source;

import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/** Emits the rows that a {@link BatchFetcher} decodes, and keeps each split's position. */
final class RowReader extends SingleThreadMultiplexSourceReaderBase<FetchedRows, RowData, Split, RowReader.Position> {
    private final ScanSpec spec;
    private final FetchingThread fetchingThread;
    private final Emitter emitter;

    /** Where a split would resume. The task thread owns it, and moves it as rows are emitted. */
    static final class Position {
        private final Split split;
        private int slice;
        private long nextRow;

        Position(Split split) {
            this.split = split;
            this.nextRow = split.firstRow();
        }
    }

    RowReader(SourceReaderContext context, ScanSpec spec) {
        this(
                context,
                spec,
                new FetchingThread(spec, ReadCounters.register(context.metricGroup()), context.getConfiguration()),
                new Emitter());
    }

    private RowReader(SourceReaderContext context, ScanSpec spec, FetchingThread fetchingThread, Emitter emitter) {
        super(fetchingThread, emitter, context.getConfiguration(), context);
        this.spec = spec;
        this.emitter = emitter;
        this.fetchingThread = fetchingThread;
    }

    private static final class Emitter implements RecordEmitter<FetchedRows, RowData, Position> {
        private long emitted;

        @Override
        public void emitRecord(FetchedRows rows, SourceOutput<RowData> output, Position position) {
            output.collect(rows.row());
            emitted++;
            position.slice = rows.slice();
            position.nextRow = rows.rowIndex() + 1;
        }
    }

    /** A reader that has met the LIMIT on its own leaves the rest of its split unread. */
    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) throws Exception {
        return emitter.emitted < spec.request().limit() ? super.pollNext(output) : InputStatus.END_OF_INPUT;
    }

    @Override
    public void start() {
        requestSplitIfIdle();
    }

    @Override
    protected void onSplitFinished(Map<String, Position> finished) {
        requestSplitIfIdle();
    }

    @Override
    public void notifyNoMoreSplits() {
        fetchingThread.expectNoMoreSplits();
        super.notifyNoMoreSplits();
    }

    private void requestSplitIfIdle() {
        if (getNumberOfCurrentlyAssignedSplits() == 0) {
            context.sendSplitRequest();
        }
    }

    @Override
    protected Position initializedState(Split split) {
        if (!split.snapshot().equals(spec.snapshot())) {
            Failures.checkRestorable(spec, split.snapshot());
        }
        return new Position(split);
    }

    @Override
    protected Split toSplitType(String splitId, Position position) {
        return position.split.from(position.slice, position.nextRow);
    }
}
