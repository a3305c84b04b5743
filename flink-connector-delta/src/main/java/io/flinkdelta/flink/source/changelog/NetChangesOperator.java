package io.flinkdelta.flink.source.changelog;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkState;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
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
 * Buffers the changes of each version until the version is complete, and then emits their net effect. A row that was
 * deleted and inserted equally often was only copied, and is dropped. Versions are emitted in order, and each key's
 * retractions come first. Its name in a job is DeltaSequencer.
 *
 * <p>The operator is keyed by a hash, so one key's state may hold the rows of several primary keys. Its timers count
 * versions, not time.
 */
@Internal
public final class NetChangesOperator extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData>, Triggerable<Integer, VoidNamespace> {
    private static final long serialVersionUID = 1L;

    /**
     * The number of keys to emit between two input records. It is above one, so that state shrinks faster than the
     * input can grow it.
     */
    private static final int KEYS_PER_TURN = 8;

    private final ChangelogLayout layout;

    /**
     * For each version, the number of times that each row was inserted minus the number of times that it was deleted.
     */
    private final MapStateDescriptor<RowData, Long> counts;

    /** The counts that release 0.1.0 stored for rows with commit columns. They have no content hash. */
    private final @Nullable MapStateDescriptor<RowData, Long> unhashedCounts;

    private transient @Nullable Services services;

    /** The highest complete version. It is null until every reader has sent a {@link VersionWatermark}. */
    private transient @Nullable Long completeVersion;

    private transient boolean isEmitting;
    private transient boolean isStopped;
    private transient int keysInTurn;
    private transient @Nullable Watermark heldWatermark;
    private transient boolean isRestored;

    /**
     * The number of entries in {@link #counts}. Only the task thread writes it, and a metric may be a little behind.
     */
    private transient long heldRows;

    /** The objects that exist only in a running task. */
    private record Services(
            InternalTimerService<VoidNamespace> timers,
            MailboxExecutor mailbox,
            NetChangesEmitter emitter,
            @Nullable RecentInserts recentInserts) {}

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
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        isRestored = context.isRestored();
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
        RecentInserts recent = layout.hasPrimaryKey() && layout.diff() == null ? openRecentInserts() : null;
        services = new Services(
                getInternalTimerService("versions-v1", VoidNamespaceSerializer.INSTANCE, this),
                getContainingTask()
                        .getMailboxExecutorFactory()
                        .createExecutor(getOperatorConfig().getChainIndex()),
                new NetChangesEmitter(layout, commitColumnState, recent, rows),
                recent);
        if (isRestored) {
            services.timers()
                    .forEachEventTimeTimer(
                            (namespace, version) -> countsOf(version).keys().forEach(row -> heldRows++));
        }
        getMetricGroup().gauge("numRowsHeld", () -> heldRows);
    }

    private RecentInserts openRecentInserts() throws Exception {
        ListStateDescriptor<RowData> descriptor = RecentInserts.descriptor(layout);
        RecentInserts recent = new RecentInserts(
                layout, getPartitionedState(descriptor), this, getMetricGroup().counter("numDuplicateKeys"));
        try (Stream<Integer> hashes =
                this.<Integer>getKeyedStateBackend().getKeys(descriptor.getName(), VoidNamespace.INSTANCE)) {
            recent.restore(hashes.toList());
        }
        return recent;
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
        long before = Objects.requireNonNullElse(rows.get(row), 0L);
        long count = before + change;
        heldRows += before == 0 ? 1 : count == 0 ? -1 : 0;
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
     * Emits a few keys, and schedules itself again. A large commit takes long to emit, so input and checkpoint barriers
     * must get through in between. The mail is not deferrable, so the task processes it before it reports the end of
     * its data.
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
        heldRows -= changes.size();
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
        RecentInserts recent = services().recentInserts();
        if (recent != null) {
            recent.evict();
        }
    }

    @Override
    public void onProcessingTime(InternalTimer<Integer, VoidNamespace> timer) {
        throw new IllegalStateException("No such timer is set");
    }

    /**
     * Forwards an event-time watermark after the rows that are due. It must not reach the timers, which count versions.
     */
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
     * Emits everything that is complete when the input ends. Readers that finished before a restore are not restarted
     * and send no version watermark, so all their rows count as complete. Drained readers have sent one, and the
     * partial version after it is not emitted.
     */
    private void emitRest() throws Exception {
        completeVersion = Objects.requireNonNullElse(completeVersion, VersionWatermark.ALL);
        timeServiceManager.advanceWatermark(new Watermark(completeVersion));
        heldWatermark = null;
    }

    /** Stops emitting at a savepoint that stops the job. The next job would emit any later rows again. */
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
