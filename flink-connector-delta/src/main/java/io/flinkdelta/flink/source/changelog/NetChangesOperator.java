package io.flinkdelta.flink.source.changelog;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkState;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Holds the changes of each version until it is complete, and then emits what is left of them: a row that was deleted and
 * inserted as often was only copied. Versions come out in order, and a key's retractions first.
 *
 * <p>Its key is a hash, so a key's state may hold other keys' rows too. Its timers count versions, not time.
 */
@Internal
public final class NetChangesOperator extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData>, Triggerable<Integer, VoidNamespace> {
    private static final long serialVersionUID = 1L;

    /** More than one, so that state shrinks faster than the input can grow it. */
    private static final int KEYS_PER_TURN = 8;

    private final ChangelogLayout layout;

    /** By version: how often each row was inserted, less how often it was deleted. */
    private final MapStateDescriptor<RowData, Long> counts;

    /** The same for rows with commit columns, as the release that had no content hashes stored them. */
    private final @Nullable MapStateDescriptor<RowData, Long> unhashedCounts;

    private transient @Nullable Services services;

    /** The highest version that is complete; null until every reader has spoken. */
    private transient @Nullable Long completeVersion;

    private transient boolean isEmitting;
    private transient boolean isStopped;
    private transient int keysInTurn;
    private transient @Nullable Watermark heldWatermark;

    /** What exists only in a running task. */
    private record Services(
            InternalTimerService<VoidNamespace> timers, MailboxExecutor mailbox, NetChangesEmitter emitter) {}

    public NetChangesOperator(ChangelogLayout layout) {
        this.layout = layout;
        boolean isHashed = layout.commitColumns() != null;
        counts = countsOf(isHashed ? "changes-v2" : "changes-v1", layout);
        unhashedCounts = isHashed ? countsOf("changes-v1", layout.withoutCommitColumns()) : null;
    }

    private static MapStateDescriptor<RowData, Long> countsOf(String name, ChangelogLayout layout) {
        return new MapStateDescriptor<>(name, layout.taggedType().toRowSerializer(), LongSerializer.INSTANCE);
    }

    @Override
    public void open() throws Exception {
        super.open();
        StreamRecord<RowData> record = new StreamRecord<>(null);
        Consumer<RowData> rows = row -> output.collect(record.replace(row));
        CommitColumns commit = layout.commitColumns();
        CommitColumnState commitColumnState = commit == null
                ? null
                : new CommitColumnState(commit, getPartitionedState(CommitColumnState.descriptor()), rows);
        services = new Services(
                getInternalTimerService("versions-v1", VoidNamespaceSerializer.INSTANCE, this),
                getContainingTask()
                        .getMailboxExecutorFactory()
                        .createExecutor(getOperatorConfig().getChainIndex()),
                new NetChangesEmitter(layout, commitColumnState, rows));
    }

    private Services services() {
        return requireNonNull(services);
    }

    @Override
    public void processElement(StreamRecord<RowData> element) throws Exception {
        RowData row = element.getValue();
        long version = layout.versionOf(row);
        if (version == ChangelogLayout.SNAPSHOT) {
            services().emitter().emit(row, RowKind.INSERT);
            return;
        }
        checkState(
                completeVersion == null || version > completeVersion,
                "A row of version %s came after version %s was complete",
                version,
                completeVersion);
        long change = row.getRowKind() == RowKind.DELETE ? -1 : 1;
        row.setRowKind(RowKind.INSERT);
        MapState<RowData, Long> rows = countsOf(version);
        long count = Objects.requireNonNullElse(rows.get(row), 0L) + change;
        if (count == 0) {
            rows.remove(row);
        } else {
            rows.put(row, count);
            services().timers().registerEventTimeTimer(VoidNamespace.INSTANCE, version);
        }
    }

    private MapState<RowData, Long> countsOf(long version) throws Exception {
        return getPartitionedState(version, LongSerializer.INSTANCE, counts);
    }

    @Override
    public void processWatermark(WatermarkEvent event) throws Exception {
        completeVersion = ((LongWatermark) event.getWatermark()).getValue();
        if (!isEmitting) {
            emitSome();
        }
    }

    /**
     * A large commit takes long to emit, so a little input is let in between, and with it the barriers of checkpoints. The
     * mail is not deferrable, so a task works it off before it announces the end of its data.
     */
    private void emitSome() throws Exception {
        if (isStopped) {
            return;
        }
        keysInTurn = 0;
        isEmitting = !timeServiceManager.tryAdvanceWatermark(
                new Watermark(requireNonNull(completeVersion)), () -> ++keysInTurn >= KEYS_PER_TURN);
        if (isEmitting) {
            services().mailbox().execute(this::emitSome, "Release complete versions");
        } else if (heldWatermark != null) {
            output.emitWatermark(heldWatermark);
            heldWatermark = null;
        }
    }

    @Override
    public void onEventTime(InternalTimer<Integer, VoidNamespace> timer) throws Exception {
        MapState<RowData, Long> rows = countsOf(timer.getTimestamp());
        List<NetChangesEmitter.Count> changes = new ArrayList<>();
        for (Map.Entry<RowData, Long> entry : rows.entries()) {
            changes.add(new NetChangesEmitter.Count(entry.getKey(), entry.getValue()));
        }
        rows.clear();
        if (unhashedCounts != null) {
            MapState<RowData, Long> unhashed =
                    getPartitionedState(timer.getTimestamp(), LongSerializer.INSTANCE, unhashedCounts);
            for (Map.Entry<RowData, Long> entry : unhashed.entries()) {
                changes.add(new NetChangesEmitter.Count(
                        new JoinedRowData(entry.getKey(), GenericRowData.of(0L)), entry.getValue()));
            }
            unhashed.clear();
        }
        services().emitter().emitAll(changes);
    }

    @Override
    public void onProcessingTime(InternalTimer<Integer, VoidNamespace> timer) {
        throw new IllegalStateException("No such timer is set");
    }

    /** Event time passes through, after the rows that are due. It must not reach the timers. */
    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            emitRest();
        }
        if (isEmitting && watermark.getTimestamp() < Long.MAX_VALUE) {
            heldWatermark = watermark;
        } else {
            output.emitWatermark(watermark);
        }
    }

    /**
     * Readers that had finished before a restore are not started again, and so never speak: all that they sent is complete.
     * Readers that were drained have spoken, and the part of a version that they had sent is not emitted.
     */
    private void emitRest() throws Exception {
        completeVersion = Objects.requireNonNullElse(completeVersion, VersionWatermark.ALL);
        timeServiceManager.advanceWatermark(new Watermark(completeVersion));
        heldWatermark = null;
    }

    /** What it emitted after the savepoint that stops the job would be emitted again by the next one. */
    @Override
    public OperatorSnapshotFutures snapshotState(
            long id, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams) throws Exception {
        isStopped |= options.getCheckpointType() instanceof SavepointType savepoint && savepoint.isSynchronous();
        return super.snapshotState(id, timestamp, options, streams);
    }

    @Override
    public void finish() throws Exception {
        emitRest();
    }
}
