package io.flinkdelta.table;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.lookup.Versions;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Snapshot;
import io.flinkdelta.plan.Binder;
import io.flinkdelta.plan.LaterColumns;
import io.flinkdelta.plan.RowEstimate;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.Declaration;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A declared table, pinned to the version that planning found. All copies of a table source share
 * it, so they read the same version. The planner's thread owns it.
 */
final class PinnedTable {
    private static final Logger LOG = LoggerFactory.getLogger(PinnedTable.class);

    private final Location location;
    private final ScanOptions options;
    private final Snapshot snapshot;
    private final @Nullable StoredFile commit;
    private final VersionResolver.@Nullable Range commits;
    private final Binder binder;
    private final RowType columns;

    /** Kept once it is known, as the planner asks for a scan several times. */
    private @Nullable Long commitTime;

    private PinnedTable(Location location, ScanOptions options, VersionResolver.Extent extent, RowType columns) {
        this.location = location;
        this.options = options;
        snapshot = extent.newest();
        commit = extent.commit();
        commits = extent.commits();
        this.binder = new Binder(location, snapshot, columns, options.sources());
        this.columns = columns;
    }

    /** Takes whether the columns are a catalog's, which may be those of a later version than the options name. */
    static PinnedTable open(ScanOptions options, boolean isStreamingRuntime, RowType columns, boolean isFromCatalog) {
        Location location = TablePaths.locate(options.path());
        try {
            DeltaLog log = new DeltaLog(location, options.useChecksums());
            VersionResolver.Extent extent = new VersionResolver(location, log, options, isStreamingRuntime).resolve();
            PinnedTable table;
            try {
                table = new PinnedTable(location, options, extent, columns);
            } catch (DeltaReadException mismatch) {
                if (!isFromCatalog) {
                    throw mismatch;
                }
                table = withLaterColumns(location, log, options, extent, columns);
            }
            if (table.isChangelog() && !isStreamingRuntime) {
                throw new ValidationException(
                        "With 'scan.on-change' = 'changelog', commits give retractions, which a batch job"
                                + " cannot take. Read one snapshot, set the option to 'change-feed', or use the streaming runtime.");
            }
            return table;
        } catch (IOException e) {
            throw TablePaths.logFailure(location, e);
        }
    }

    private static PinnedTable withLaterColumns(
            Location location, DeltaLog log, ScanOptions options, VersionResolver.Extent extent, RowType columns)
            throws IOException {
        Snapshot widened = LaterColumns.addTo(extent.newest(), log.snapshot(log.newestVersion()));
        try {
            return new PinnedTable(
                    location, options, new VersionResolver.Extent(widened, extent.commit(), extent.commits()), columns);
        } catch (DeltaReadException e) {
            throw new DeltaReadException(
                    location.toString(),
                    "%s The catalog declares the newest version's columns. For this one's, add @v%d to the table's name."
                            .formatted(e.problem(), widened.version()));
        }
    }

    ScanOptions options() {
        return options;
    }

    RowType columns() {
        return columns;
    }

    boolean isOneSnapshot() {
        return commits == null;
    }

    boolean isChangelog() {
        return commits != null && options.onChange() == OnChange.CHANGELOG;
    }

    String name() {
        return location.name();
    }

    String describe() {
        return "Delta table at " + location + ", version " + snapshot.version();
    }

    ScanSpec scan(
            List<List<Integer>> projection,
            List<MetadataColumn> metadata,
            List<List<Integer>> filterInputs,
            Request request,
            @Nullable EventTime eventTime) {
        metadata.forEach(this::checkMetadata);
        BoundVersion bound = new BoundVersion(
                snapshot.metadata().id(),
                snapshot.version(),
                metadata.contains(MetadataColumn.COMMIT_TIMESTAMP) ? commitTime() : null,
                binder.bind(projection, metadata, filterInputs));
        Declaration declaration = declare(projection, metadata, filterInputs);
        Course course = commits == null
                ? null
                : new Course(
                        commits.start(),
                        commits.end(),
                        options.onChange(),
                        options.pollInterval(),
                        options.useChecksums(),
                        declaration);
        return new ScanSpec(
                location,
                bound,
                options.partitionZone(),
                options.splitSize(),
                options.failsOnMismatch(),
                request,
                course,
                eventTime,
                commit);
    }

    /** A lookup follows the table, unless the options name the version at which reading ends. */
    Versions versions(
            List<List<Integer>> projection,
            List<MetadataColumn> metadata,
            List<List<Integer>> filterInputs,
            Request request,
            boolean isStreamingRuntime) {
        ScanSpec scan = scan(projection, metadata, filterInputs, request, null);
        boolean isNamed = options.end() != null || (options.snapshot() != null && isOneSnapshot());
        return new Versions(
                scan.ofSnapshot(scan.snapshot()),
                declare(projection, metadata, filterInputs),
                options.useChecksums(),
                isStreamingRuntime && !isNamed);
    }

    private Declaration declare(
            List<List<Integer>> projection, List<MetadataColumn> metadata, List<List<Integer>> filterInputs) {
        return new Declaration(
                snapshot.schema(),
                snapshot.mapsColumns(),
                columns,
                options.sources(),
                projection,
                metadata,
                filterInputs);
    }

    private void checkMetadata(MetadataColumn column) {
        String reason = null;
        if (isChangelog() && column.isOfFile()) {
            reason = "rows move between files, so a retraction would not match its row";
        } else if (commits != null && options.onChange() == OnChange.CHANGE_FEED && column.needsRowTracking()) {
            reason = "change files do not have it";
        }
        if (reason != null) {
            throw new ValidationException(
                    "The metadata column '%s' of the %s cannot be read with 'scan.on-change' = '%s': %s. Leave it out."
                            .formatted(
                                    column.key(), describe(), options.onChange().key(), reason));
        }
    }

    boolean isPartitionColumn(List<Integer> path) {
        return binder.isPartitionColumn(path);
    }

    /** Returns null if there is no telling. */
    @Nullable Long estimateRows() {
        try {
            return commits == null ? RowEstimate.ofTable(location, snapshot) : null;
        } catch (IOException | DeltaReadException e) {
            // The scan reports it, if it is run.
            LOG.warn("Cannot estimate the rows of the {}", describe(), e);
            return null;
        }
    }

    private long commitTime() {
        try {
            if (commitTime == null) {
                DeltaLog log = new DeltaLog(location, options.useChecksums());
                commitTime = log.times(snapshot).of(snapshot.version()).toEpochMilli();
            }
            return commitTime;
        } catch (IOException e) {
            throw TablePaths.logFailure(location, e);
        }
    }
}
