package io.flinkdelta.plan;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.log.LiveFiles;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.Slice;
import io.flinkdelta.storage.Location;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Lists a version's files, a bounded number at a time. A worker thread calls {@link #next} while
 * another may close it, hence the lock.
 */
@Internal
public final class FilePlanner implements Closeable {
    public static final int MAX_FILES = 1024;

    /** The first call returns this many, so that readers start at once; each next call, double. */
    private static final int FIRST_FILES = 16;

    private final Location table;
    private final BoundVersion snapshot;
    private final PartitionValues partitionValues;
    private final Progress start;

    private @Nullable LogSegment segment;
    private @Nullable LiveFiles files;
    private int limit = FIRST_FILES;

    /** Files, and the progress that includes them. The two must be adopted together. */
    public record Step(List<Slice> slices, Progress progress) {}

    public FilePlanner(Location table, BoundVersion snapshot, ZoneId partitionZone, Progress start) {
        this.table = table;
        this.snapshot = snapshot;
        this.partitionValues = new PartitionValues(snapshot.binding().partitionColumns(), partitionZone);
        this.start = start;
    }

    /** Must not be called once a step has finished the listing. */
    public synchronized Step next() throws IOException {
        if (segment == null || files == null) {
            segment = start instanceof Progress.Replaying resumed
                    ? resumed.segment()
                    : DeltaLog.segment(table, snapshot.version());
            boolean isPartitioned = !snapshot.binding().partitionColumns().isEmpty();
            files = new LiveFiles(table, segment, snapshot.tableId(), isPartitioned);
            if (start instanceof Progress.Replaying resumed) {
                files.skipTo(resumed.cursor());
            }
        }
        List<Slice> slices = new ArrayList<>();
        while (slices.size() < limit) {
            AddFile add = files.next();
            if (add == null) {
                return new Step(slices, new Progress.Finished());
            }
            slices.add(Slice.whole(dataFile(add)));
        }
        limit = Math.min(2 * limit, MAX_FILES);
        return new Step(slices, new Progress.Replaying(segment, files.cursor()));
    }

    private DataFile dataFile(AddFile add) {
        try {
            return new DataFile(
                    add.path(),
                    add.size(),
                    add.modificationTime(),
                    partitionValues.parse(add.partitionValues()),
                    add.deletionVector(),
                    add.baseRowId(),
                    add.defaultRowCommitVersion());
        } catch (FormatException e) {
            throw new DeltaReadException(
                    table.toString(),
                    "For the file %s of version %d, %s. Repair the log, or leave the column out of the query."
                            .formatted(add.path(), snapshot.version(), e.getMessage()),
                    e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (files != null) {
            files.close();
        }
    }
}
