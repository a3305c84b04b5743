package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The live files of a version, in the order of the log's replay. */
@Internal
public final class SnapshotListing implements FileListing {
    private final LiveFiles.Visitor<Entry> visitor;
    private final LiveFiles files;

    private @Nullable ReplayPosition resumeAt;

    /** Opens nothing yet. A null position starts at the first file. */
    public SnapshotListing(
            DeltaTable table,
            VersionBinding snapshot,
            LogSegment segment,
            FileScanPlanner filePlanner,
            @Nullable ReplayPosition resumeAt) {
        visitor = replay -> filePlanner.plan(snapshot, replay);
        this.resumeAt = resumeAt;
        files = new LiveFiles(
                table,
                segment,
                snapshot.tableId(),
                !snapshot.binding().partitionColumns().isEmpty(),
                filePlanner.usesStatistics() ? filePlanner.statisticsColumns() : null);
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
    public ListingProgress progress() {
        return new ListingProgress.Replaying(files.segment(), resumeAt != null ? resumeAt : files.position());
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
