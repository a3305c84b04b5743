package io.flinkdelta.delta.log.replay;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.log.discovery.SegmentFinder;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.FileHasher;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Streams the live data files of one version, each exactly once. Owned by one thread at a time.
 *
 * <p>Damage in a log checkpoint shows only when the damaged part is read. The stream then continues with the commits or
 * with another checkpoint, and leaves out the files that it has already returned.
 */
@Internal
public final class LiveFiles implements Closeable {
    private final DeltaTable table;
    private final String tableId;
    private final boolean withPartitionValues;
    private final @Nullable List<StatisticsColumn> statistics;
    private LogSegment segment;
    private LogReplay replay;
    private ReplayPosition position = ReplayPosition.START;

    /**
     * Reads what it needs of the replay's current file. It must have no side effects if it fails, because it is then
     * called again.
     */
    public interface Visitor<T> {
        T visit(LogReplay replay) throws IOException;
    }

    /**
     * Opens nothing yet.
     *
     * @param tableId the id that planning saw. If the log has another, the table has been replaced
     * @param statistics the columns that {@link #statistics} reports, or null if it will not be called
     */
    public LiveFiles(
            DeltaTable table,
            LogSegment segment,
            String tableId,
            boolean withPartitionValues,
            @Nullable List<StatisticsColumn> statistics) {
        this.table = table;
        this.segment = segment;
        this.tableId = tableId;
        this.withPartitionValues = withPartitionValues;
        this.statistics = statistics;
        replay = new LogReplay(table, segment, tableId, withPartitionValues, statistics);
    }

    /** Finds the snapshot's log segment in the current log, and streams its files. */
    public static LiveFiles of(
            DeltaTable table,
            Snapshot snapshot,
            boolean withPartitionValues,
            @Nullable List<StatisticsColumn> statistics)
            throws IOException {
        return of(table, snapshot.version(), snapshot.metadata().id(), withPartitionValues, statistics);
    }

    public static LiveFiles of(
            DeltaTable table,
            long version,
            String tableId,
            boolean withPartitionValues,
            @Nullable List<StatisticsColumn> statistics)
            throws IOException {
        return new LiveFiles(
                table,
                new SegmentFinder(new LogFileIndex(table)).find(version),
                tableId,
                withPartitionValues,
                statistics);
    }

    /** Returns the segment that {@link #position} refers to. */
    public LogSegment segment() {
        return segment;
    }

    /** Returns the position just after the last returned file. */
    public ReplayPosition position() {
        return position;
    }

    /** Resumes at a position, and checks that the log is unchanged up to there. Call it before reading any file. */
    public void skipTo(ReplayPosition target) throws IOException {
        if (segment.replaced() != null) {
            replay.exclude(pathsReturnedBy(segment.replaced()));
        }
        replay.skipTo(target, passed -> true);
        position = target;
    }

    /** Returns null after the last file. */
    public @Nullable AddFile next() throws IOException {
        List<AddFile> live;
        do {
            live = next(at -> Stream.ofNullable(at.file()).toList());
        } while (live != null && live.isEmpty());
        return live == null ? null : live.get(0);
    }

    /** Visits the next file that may be live. Returns null after the last. */
    public <T> @Nullable T next(Visitor<T> visitor) throws IOException {
        while (true) {
            try {
                if (!replay.advance()) {
                    return null;
                }
                T result = visitor.visit(replay);
                position = replay.position();
                return result;
            } catch (DeltaReadException e) {
                if (!replay.isInCheckpoint()) {
                    throw e;
                }
                replaceCheckpoint(e);
            }
        }
    }

    /** The statistics of the file that {@link #next()} has just returned. */
    public FileStatistics statistics() throws IOException {
        return replay.statistics();
    }

    /** Fails if the table was replaced while the files so far were read. This check also runs after the last file. */
    public void verify() throws IOException {
        replay.verify();
    }

    private void replaceCheckpoint(DeltaReadException failure) throws IOException {
        replay.verify();
        LogFileIndex index = new LogFileIndex(table);
        long version = segment.version();
        LogSegment other = new SegmentFinder(index, segment.checkpointsTried()).findFallback(version, failure);
        // A checkpoint also vanishes when the table is dropped, and the commits may then belong to a new table.
        new TableIdentity(version, tableId)
                .checkTableId(
                        table, new SnapshotLoader(index).fromReplay(version).metadata());

        replay.close();
        segment = other.replacing(new LogSegment.Replaced(segment, position));
        replay = new LogReplay(table, segment, tableId, withPartitionValues, statistics);
        skipTo(ReplayPosition.START);
    }

    private FileHashSet pathsReturnedBy(LogSegment.Replaced earlier) throws IOException {
        LogSegment.Replaced before = earlier.segment().replaced();
        FileHashSet paths = before == null ? new FileHashSet() : pathsReturnedBy(before);
        FileHasher hasher = new FileHasher(table);
        try (LogReplay passed = new LogReplay(table, earlier.segment(), tableId, false, null)) {
            passed.skipTo(earlier.position(), at -> {
                AddFile file = at.file();
                return file != null && paths.add(hasher.ofPath(file.path()));
            });
        }
        return paths;
    }

    @Override
    public void close() throws IOException {
        replay.close();
    }
}
