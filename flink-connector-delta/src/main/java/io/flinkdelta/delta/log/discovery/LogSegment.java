package io.flinkdelta.delta.log.discovery;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.table.DeltaTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The log files that make up one version: a log checkpoint, if any, and the commits after it.
 *
 * @param compactions non-overlapping log compactions, which are read instead of the commits that they cover
 * @param commitFiles the status of each commit and compaction, keyed by its last version. The map is empty after a
 *     restore, and the files are then looked up again
 * @param replaced the failed replay that this segment continues, if any
 */
@Internal
public record LogSegment(
        long version,
        @Nullable Checkpoint checkpoint,
        List<Compaction> compactions,
        Map<Long, FileInfo> commitFiles,
        @Nullable Replaced replaced) {

    public LogSegment {
        compactions = List.copyOf(compactions);
        commitFiles = Collections.unmodifiableMap(commitFiles);
    }

    public LogSegment(long version, @Nullable Checkpoint checkpoint, List<Compaction> compactions) {
        this(version, checkpoint, compactions, Map.of(), null);
    }

    /**
     * A replay whose log checkpoint turned out to be unreadable.
     *
     * @param position the data files up to here have been returned, so the next segment leaves them out
     */
    public record Replaced(LogSegment segment, ReplayPosition position) {}

    /**
     * Returns the recorded status of a commit. Returns null if none was recorded, or a log compaction replaces the
     * commit.
     */
    public @Nullable FileInfo commit(long commitVersion) {
        FileInfo file = commitFiles.get(commitVersion);
        return compactions.stream().anyMatch(compaction -> compaction.last() == commitVersion) ? null : file;
    }

    public LogSegment replacing(@Nullable Replaced other) {
        return new LogSegment(version, checkpoint, compactions, commitFiles, other);
    }

    /** The versions of this segment's log checkpoint and of those that it replaces. */
    public Set<Long> checkpointsTried() {
        Set<Long> versions =
                replaced == null ? new HashSet<>() : replaced.segment().checkpointsTried();
        if (checkpoint != null) {
            versions.add(checkpoint.version());
        }
        return versions;
    }

    /** A complete log checkpoint, without its sidecars. */
    public record Checkpoint(long version, List<Part> parts) {
        public Checkpoint {
            parts = List.copyOf(parts);
        }
    }

    /** One file of a log checkpoint. */
    public record Part(String name, long size) {}

    /** A log compaction. Both versions are inclusive. */
    public record Compaction(long first, long last) {}

    /** The files in the order of replay: the newest commit first, the checkpoint last. */
    public List<LogFile> files(DeltaTable table) {
        Map<Long, Compaction> byLast = new HashMap<>();
        compactions.forEach(compaction -> byLast.put(compaction.last(), compaction));
        List<LogFile> files = new ArrayList<>();
        long oldest = checkpoint == null ? 0 : checkpoint.version() + 1;
        for (long next = version; next >= oldest; ) {
            Compaction compaction = byLast.get(next);
            files.add(
                    compaction == null
                            ? LogFile.commit(table, next, commitFiles.get(next))
                            : LogFile.compaction(table, compaction.first(), compaction.last(), commitFiles.get(next)));
            next = (compaction == null ? next : compaction.first()) - 1;
        }
        if (checkpoint != null) {
            checkpoint.parts().forEach(part -> files.add(LogFile.checkpoint(table, part.name(), part.size())));
        }
        return files;
    }
}
