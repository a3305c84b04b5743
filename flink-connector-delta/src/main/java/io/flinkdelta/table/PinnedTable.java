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
import io.flinkdelta.storage.Prefetcher;
import io.flinkdelta.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A declared table, pinned to a version and checked against it. The planner's thread owns it. */
final class PinnedTable {
    private static final Logger LOG = LoggerFactory.getLogger(PinnedTable.class);

    private final DeclaredTable declared;
    private final Location location;
    private final ScanOptions options;
    private final Snapshot snapshot;
    private final @Nullable StoredFile commit;
    private final VersionResolver.@Nullable Range commits;
    private final ReadableColumns readable;
    private final Binder binder;

    /** The columns of a version that the options name, which the catalog does not declare since the table has lost them. */
    private final List<String> undeclared;

    /** Null if the options name a version, so that later commits do not matter. */
    private final @Nullable Newest newest;

    /** Kept once it is known, as the planner asks for a scan several times. */
    private @Nullable Long commitTime;

    /** The version that was the table's newest, and a test of whether it still is. */
    private record Newest(long version, Prefetcher.Request<Boolean> isUnchanged) {}

    private PinnedTable(DeclaredTable declared, DeltaLog log, VersionResolver.Extent extent, Snapshot snapshot)
            throws IOException {
        this.declared = declared;
        location = declared.location();
        options = declared.options();
        this.snapshot = snapshot;
        commit = extent.commit();
        commits = extent.commits();
        readable = new ReadableColumns(location, snapshot, declared.columns(), options.sources());
        binder = new Binder(location, snapshot, readable.type(), options.sources());
        undeclared = declared.isFromCatalog() && (options.snapshot() != null || options.end() != null)
                ? LaterColumns.droppedFrom(
                        extent.newest(), snapshot, declared.columns().getFieldNames())
                : List.of();
        Long newestInLog = extent.newestInLog();
        newest = newestInLog == null ? null : new Newest(newestInLog, log.watch(newestInLog));
    }

    /** Pins the table to its log as it is now. */
    static PinnedTable open(DeclaredTable declared) {
        try {
            return open(declared, declared.newLog(), null);
        } catch (IOException e) {
            throw TablePaths.logFailure(declared.location(), e);
        }
    }

    /** The same declaration at the version that the statement which Flink is translating reads. */
    PinnedTable inStatement(Session session) {
        Newest seen = newest;
        if (seen == null) {
            return this;
        }
        try {
            boolean isUnchanged = seen.isUnchanged().make();
            DeltaLog log = declared.newLog();
            long version = StatementVersions.newest(
                    session, location, () -> isUnchanged ? seen.version() : log.newestVersion());
            return isUnchanged && version == seen.version() ? this : open(declared, log, version);
        } catch (IOException e) {
            throw TablePaths.logFailure(location, e);
        }
    }

    private static PinnedTable open(DeclaredTable declared, DeltaLog log, @Nullable Long newestVersion)
            throws IOException {
        VersionResolver.Extent extent = new VersionResolver(
                        declared.location(), log, declared.options(), declared.isStreamingRuntime(), newestVersion)
                .resolve();
        PinnedTable table;
        try {
            table = new PinnedTable(declared, log, extent, extent.newest());
        } catch (DeltaReadException mismatch) {
            if (!declared.isFromCatalog()) {
                throw mismatch;
            }
            table = withLaterColumns(declared, log, extent);
        }
        if (table.isChangelog() && !declared.isStreamingRuntime()) {
            throw new ValidationException(
                    "With 'scan.on-change' = 'changelog', commits give retractions, which a batch job"
                            + " cannot take. Read one snapshot, set the option to 'change-feed', or use the streaming runtime.");
        }
        return table;
    }

    private static PinnedTable withLaterColumns(DeclaredTable declared, DeltaLog log, VersionResolver.Extent extent)
            throws IOException {
        Snapshot widened = LaterColumns.addTo(extent.newest(), log.snapshot(log.newestVersion()));
        try {
            return new PinnedTable(declared, log, extent, widened);
        } catch (DeltaReadException e) {
            throw new DeltaReadException(
                    declared.location().toString(), e.problem() + " " + LaterColumns.advice(widened.version()));
        }
    }

    ScanOptions options() {
        return options;
    }

    RowType columns() {
        return declared.columns();
    }

    boolean isOneSnapshot() {
        return commits == null;
    }

    boolean isBounded() {
        return commits == null || commits.end().version() <= snapshot.version();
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
        checkAllColumns(projection);
        Declaration declaration = declare(projection, metadata, filterInputs, request);
        BoundVersion bound = new BoundVersion(
                snapshot.metadata().id(),
                snapshot.version(),
                metadata.contains(MetadataColumn.COMMIT_TIMESTAMP) ? commitTime() : null,
                binder.bind(declaration.projection(), metadata, declaration.filterInputs()));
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
                declare(projection, metadata, filterInputs, request),
                options.useChecksums(),
                isStreamingRuntime && !isNamed);
    }

    private Declaration declare(
            List<List<Integer>> projection,
            List<MetadataColumn> metadata,
            List<List<Integer>> filterInputs,
            Request request) {
        // Without Flink's code, all that readers can ask of a whole row is whether it is NULL.
        boolean filtersByFields = request.filter().rest() != null;
        return new Declaration(
                snapshot.schema(),
                snapshot.mapsColumns(),
                readable.type(),
                options.sources(),
                projection.stream().map(path -> readable.locate(path, true)).toList(),
                metadata,
                filterInputs.stream()
                        .map(path -> readable.locate(path, filtersByFields))
                        .toList());
    }

    /** A source cannot tell SELECT * from a list of all the columns. */
    private void checkAllColumns(List<List<Integer>> projection) {
        if (!undeclared.isEmpty()
                && IntStream.range(0, columns().getFieldCount()).allMatch(i -> projection.contains(List.of(i)))) {
            throw new DeltaReadException(
                    location.toString(),
                    "The query reads all columns, but would leave out %s of version %d. %s"
                            .formatted(undeclared, snapshot.version(), LaterColumns.advice(snapshot.version())));
        }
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
        return readable.has(path) && binder.isPartitionColumn(readable.locate(path, false));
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
                commitTime =
                        declared.newLog().times(snapshot).of(snapshot.version()).toEpochMilli();
            }
            return commitTime;
        } catch (IOException e) {
            throw TablePaths.logFailure(location, e);
        }
    }
}
