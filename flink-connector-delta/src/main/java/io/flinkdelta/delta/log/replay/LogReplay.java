package io.flinkdelta.delta.log.replay;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.actions.Sidecar;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.parse.LogFileQueue;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.TableIdentity;
import java.io.Closeable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Replays one log segment, and stops at each data file. The segment fixes the order, so a {@link ReplayPosition} is
 * enough to resume. Owned by one thread at a time.
 */
@Internal
public final class LogReplay implements Closeable {
    private final DeltaTable table;
    private final long version;
    private final TableIdentity identity;
    private final Set<ActionKind> kinds;

    private final ActionReconciler reconciler;

    /** Sidecars are appended as the checkpoint names them. */
    private final LogFileQueue files;

    private int index;

    /** The log file that was opened last. */
    private @Nullable LogFile logFile;

    private @Nullable ActionReader actions;

    private long earlierFingerprints;
    private boolean sawMetadata;
    private final TableReplacementDetector replacementDetector;

    /** Opens nothing yet. The parameters are those of {@link LiveFiles}. */
    LogReplay(
            DeltaTable table,
            LogSegment segment,
            String tableId,
            boolean withPartitionValues,
            @Nullable List<StatisticsColumn> statistics) {
        this.table = table;
        this.version = segment.version();
        identity = new TableIdentity(version, tableId);
        kinds = EnumSet.of(ActionKind.ADD, ActionKind.REMOVE, ActionKind.METADATA, ActionKind.SIDECAR);
        if (withPartitionValues) {
            kinds.add(ActionKind.PARTITION_VALUES);
        }

        if (statistics != null) {
            kinds.add(ActionKind.STATISTICS);
        }
        reconciler = new ActionReconciler(table);
        List<LogFile> replayed = segment.files(table);
        replacementDetector = new TableReplacementDetector(
                replayed.get(0), segment.commitFiles().get(version));
        files = new LogFileQueue(table, replayed, statistics == null ? List.of() : statistics);
    }

    /** Leaves out the data files with these path hashes. Call it before the replay begins. */
    void exclude(FileHashSet paths) {
        reconciler.exclude(paths);
    }

    /** Whether the file that was opened last is part of the log checkpoint. */
    boolean isInCheckpoint() {
        return logFile != null && !logFile.isCommitOrCompaction();
    }

    /**
     * Replays up to the position, and checks that the log is unchanged. The visitor is called for each data file on the
     * way.
     */
    void skipTo(ReplayPosition target, LiveFiles.Visitor<?> visitor) throws IOException {
        while (position().isBefore(target) && advance()) {
            visitor.visit(this);
        }
        if (!position().equals(target)) {
            throw table.error(("The log of version %d has been rewritten since the scan began, so the scan"
                            + " cannot tell which files it has read. Start the job without its state, into an emptied sink.")
                    .formatted(version));
        }
    }

    /** Returns the current position. It is valid for resuming only before the last file has been passed. */
    ReplayPosition position() {
        return actions == null
                ? new ReplayPosition(index, 0, earlierFingerprints)
                : new ReplayPosition(index, actions.position(), fingerprintWith(actions));
    }

    /**
     * Moves to the next file that may be live, and returns false after the last. A file from the checkpoint is not yet
     * compared with the commits, because skipping it by partition or statistics is cheaper.
     */
    boolean advance() throws IOException {
        while (actions != null || openNext()) {
            ActionReader current = requireNonNull(actions);
            ActionKind kind = current.advance();
            if (kind == null) {
                earlierFingerprints = fingerprintWith(current);
                closeLogFile();
                reconciler.endCommit();
                index++;
            } else if (apply(kind, current)) {
                return true;
            }
        }
        verify();
        if (!sawMetadata) {
            // A checkpoint without metadata is incomplete, so it may lack adds too.
            throw requireNonNull(logFile).classify(new FormatException("the log ends here without a metaData action"));
        }
        return false;
    }

    /** See {@link LiveFiles#verify}. */
    void verify() throws IOException {
        replacementDetector.verify();
    }

    private boolean openNext() throws IOException {
        LogFile next = files.peek();
        if (next != null) {
            replacementDetector.beforeOpening(next);
            logFile = next;
            actions = files.open(kinds);
        }
        return next != null;
    }

    /** Returns the current file, or null if a later commit has removed or replaced it. */
    public @Nullable AddFile file() throws IOException {
        AddFile add = (AddFile) requireNonNull(actions).action();
        try {
            return requireNonNull(logFile).isCommitOrCompaction() || reconciler.isLive(add) ? add : null;
        } catch (FormatException | IllegalArgumentException e) {
            throw unreadable(e);
        }
    }

    /**
     * Whether the metrics should count a skipped file as live. The file's size usually decides, which avoids reading
     * its path.
     */
    public boolean countsAsLive() throws IOException {
        return !reconciler.mayCancel(requireNonNull(actions).size()) || file() != null;
    }

    /** Returns the current file's partition values, as described in {@link AddFile}. */
    public @Nullable Map<String, @Nullable String> partitionValues() throws IOException {
        return requireNonNull(actions).partitionValues();
    }

    /** Returns the current file's statistics. */
    public FileStatistics statistics() throws IOException {
        return requireNonNull(actions).statistics();
    }

    /** Returns whether the action is an add that may be live. */
    private boolean apply(ActionKind kind, ActionReader current) throws IOException {
        LogFile file = requireNonNull(logFile);
        try {
            if (kind == ActionKind.ADD) {
                return !file.isCommitOrCompaction() || reconciler.add((AddFile) current.action());
            } else if (kind == ActionKind.REMOVE && file.isCommitOrCompaction()) {
                reconciler.remove((RemoveFile) current.action());
            } else if (kind == ActionKind.SIDECAR && file.role() == LogFile.Role.CHECKPOINT) {
                files.add(LogFile.sidecar(table, (Sidecar) current.action()));
            } else if (kind == ActionKind.METADATA && !sawMetadata) {
                checkTableId((Metadata) current.action());
            }
            return false;
        } catch (FormatException | IllegalArgumentException e) {
            throw unreadable(e);
        }
    }

    private IOException unreadable(RuntimeException failure) {
        return requireNonNull(logFile).classify(new FormatException(FormatException.describe(failure), failure));
    }

    private void checkTableId(Metadata newest) {
        sawMetadata = true;
        // Only the newest metadata matters, so older log files need not decode theirs.
        kinds.remove(ActionKind.METADATA);
        identity.checkTableId(table, newest);
    }

    private long fingerprintWith(ActionReader current) {
        return 1_000_003 * earlierFingerprints + current.fingerprint();
    }

    @Override
    public void close() throws IOException {
        files.close();
        closeLogFile();
    }

    private void closeLogFile() throws IOException {
        ActionReader open = actions;
        actions = null;
        if (open != null) {
            open.close();
        }
    }
}
