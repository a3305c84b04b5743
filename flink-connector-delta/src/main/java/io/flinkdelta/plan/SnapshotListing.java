package io.flinkdelta.plan;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LiveFiles;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.storage.DeltaTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The live files of a version, in the order of the log's replay. */
final class SnapshotListing implements Listing {
    private final LiveFiles.Visitor<Entry> visitor;
    private final LiveFiles files;

    private @Nullable Cursor resumeAt;

    /** Opens nothing yet. Takes null to begin with the first file. */
    SnapshotListing(
            DeltaTable table, BoundVersion snapshot, LogSegment segment, FileJudge judge, @Nullable Cursor resumeAt) {
        visitor = replay -> judge.judge(snapshot, replay);
        this.resumeAt = resumeAt;
        files = new LiveFiles(
                table,
                segment,
                snapshot.tableId(),
                !snapshot.binding().partitionColumns().isEmpty(),
                judge.usesStatistics() ? judge.statisticsColumns() : null);
    }

    @Override
    public @Nullable Entry next() throws IOException {
        if (resumeAt != null) {
            files.skipTo(resumeAt);
            resumeAt = null;
        }
        return files.next(visitor);
    }

    @Override
    public void verify() throws IOException {
        files.verify();
    }

    @Override
    public Progress progress() {
        return new Progress.Replaying(files.segment(), resumeAt != null ? resumeAt : files.cursor());
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
