package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.bind.ColumnBinder;
import io.flinkdelta.delta.scan.bind.NewestSchemaAdapter;
import io.flinkdelta.delta.scan.bind.ReadableColumns;
import io.flinkdelta.delta.scan.plan.RowCountEstimator;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A table whose versions have been found in the log, and whose declared columns have been checked against them. The
 * planner's thread owns it.
 */
@Internal
public final class ResolvedTable {
    private static final Logger LOG = LoggerFactory.getLogger(ResolvedTable.class);

    private final Inputs inputs;
    private final DeltaTable table;
    private final VersionResolver.ResolvedVersions versions;

    /**
     * The version that the columns are bound to. For a catalog's table, its schema may have columns of later versions
     * added.
     */
    private final Snapshot snapshot;

    private final ReadableColumns readable;
    private final ColumnBinder binder;

    /**
     * The columns of the selected version that the catalog does not declare, because the table has dropped them since.
     */
    private final List<String> undeclared;

    /** Null if the options name a version, so that later commits do not matter. */
    private final @Nullable NewestVersion newest;

    /** Cached, because the planner builds a scan several times. */
    private @Nullable Long commitTime;

    record Inputs(DeltaTable table, ScanOptions options, DeclaredSchema schema, boolean isStreamingRuntime) {}

    private record NewestVersion(long version, SupplierWithException<Boolean, IOException> isStillNewest) {}

    private ResolvedTable(Inputs inputs, DeltaLog log, VersionResolver.ResolvedVersions versions, Snapshot snapshot)
            throws IOException {
        this.inputs = inputs;
        this.versions = versions;
        this.snapshot = snapshot;
        table = inputs.table();
        ScanOptions options = inputs.options();
        readable = new ReadableColumns(table, snapshot, columns(), options.sources());
        binder = new ColumnBinder(table, snapshot, readable.type(), options.sources(), options.viewRules());
        boolean namesVersion =
                options.versions().snapshot() != null || options.versions().end() != null;
        undeclared = inputs.schema().isFromCatalog() && namesVersion
                ? NewestSchemaAdapter.droppedFrom(
                        versions.newest(), snapshot, columns().getFieldNames())
                : List.of();
        Long newestInLog = versions.newestInLog();
        newest = newestInLog == null ? null : new NewestVersion(newestInLog, log.isStillNewestCheck(newestInLog));
    }

    /** Takes the version that counts as the newest, or null to ask the log. */
    static ResolvedTable resolve(Inputs inputs, DeltaLog log, @Nullable Long newestVersion) throws IOException {
        VersionResolver.ResolvedVersions versions = new VersionResolver(
                        inputs.table(), log, inputs.options().versions(), inputs.isStreamingRuntime(), newestVersion)
                .resolve();
        ResolvedTable resolved;
        try {
            resolved = new ResolvedTable(inputs, log, versions, versions.newest());
        } catch (DeltaReadException mismatch) {
            if (!inputs.schema().isFromCatalog()) {
                throw mismatch;
            }
            resolved = withLaterColumns(inputs, log, versions);
        }
        if (resolved.readsCommitsAs(OnChange.CHANGELOG) && !inputs.isStreamingRuntime()) {
            throw new ValidationException(
                    "With 'scan.on-change' = 'changelog', commits give retractions, which a batch job cannot take. "
                            + "Set the option to 'diff' to get each change as a row, read one snapshot, or use the streaming runtime.");
        }
        return resolved;
    }

    private static ResolvedTable withLaterColumns(
            Inputs inputs, DeltaLog log, VersionResolver.ResolvedVersions versions) throws IOException {
        Snapshot widened = NewestSchemaAdapter.adapt(versions.newest(), log.snapshot(log.newestVersion()));
        try {
            return new ResolvedTable(inputs, log, versions, widened);
        } catch (DeltaReadException e) {
            throw inputs.table().error(e.problem() + " " + NewestSchemaAdapter.advice(widened.version()));
        }
    }

    /** Resolves the table again if the scope's newest version is not the one that was seen. */
    ResolvedTable refresh(VersionScope scope) throws IOException {
        NewestVersion seen = newest;
        if (seen == null) {
            return this;
        }
        boolean isUnchanged = seen.isStillNewest().get();
        DeltaLog log = new DeltaLog(table);
        long version = scope.newestVersion(table, () -> isUnchanged ? seen.version() : log.newestVersion());
        return isUnchanged && version == seen.version() ? this : resolve(inputs, log, version);
    }

    public RowType columns() {
        return inputs.schema().columns();
    }

    boolean isStreamingRuntime() {
        return inputs.isStreamingRuntime();
    }

    /** Null if only a snapshot is read. */
    VersionResolver.@Nullable CommitRange commits() {
        return versions.commits();
    }

    @Nullable FileInfo commitFile() {
        return versions.commit();
    }

    public boolean isOneSnapshot() {
        return commits() == null;
    }

    public boolean isBounded() {
        VersionResolver.CommitRange commits = commits();
        return commits == null || commits.end().version() <= snapshot.version();
    }

    /** A diff counts as a changelog. */
    public boolean isChangelog() {
        return !isOneSnapshot() && inputs.options().onChange().isChangelog();
    }

    public boolean isDiff() {
        return readsCommitsAs(OnChange.DIFF);
    }

    private boolean readsCommitsAs(OnChange mode) {
        return !isOneSnapshot() && inputs.options().onChange() == mode;
    }

    /** Takes a path of positions in the DDL. */
    public boolean isPartitionColumn(List<Integer> path) {
        return readable.has(path) && binder.isPartitionColumn(readable.locate(path, false));
    }

    /** Returns null if the number is unknown. */
    public @Nullable Long estimateRows() {
        try {
            return isOneSnapshot() ? RowCountEstimator.ofTable(table, snapshot) : null;
        } catch (IOException | DeltaReadException e) {
            // If the scan runs, it reports the failure.
            LOG.warn("Cannot estimate the rows of the {}", describe(), e);
            return null;
        }
    }

    public String describe() {
        return "Delta table at " + table + ", version " + snapshot.version();
    }

    /** Fails if the query reads a column that this scan cannot give. */
    ScanDeclaration declare(ScanColumns read, ScanPushdowns pushdowns) {
        read.metadata().forEach(this::checkMetadata);
        checkNoColumnIsLost(read.projection());
        // A predicate can only test a whole row for NULL. Flink's generated code may need the row's fields.
        boolean filtersByFields = pushdowns.filter().residual() != null;
        return new ScanDeclaration(
                snapshot.schema(),
                snapshot.hasColumnMapping(),
                readable.type(),
                inputs.options().sources(),
                inputs.options().viewRules(),
                read.projection().stream()
                        .map(path -> readable.locate(path, true))
                        .toList(),
                read.metadata(),
                read.filterInputs().stream()
                        .map(path -> readable.locate(path, filtersByFields))
                        .toList(),
                read.extractions().stream()
                        .map(call -> call.from(readable.locate(call.column(), true)))
                        .toList());
    }

    VersionBinding bind(ScanDeclaration declaration) throws IOException {
        boolean readsCommitTime = declaration.metadata().contains(MetadataColumn.COMMIT_TIMESTAMP);
        if (readsCommitTime && commitTime == null) {
            commitTime =
                    new DeltaLog(table).times(snapshot).of(snapshot.version()).toEpochMilli();
        }
        return new VersionBinding(
                snapshot.metadata().id(),
                snapshot.version(),
                readsCommitTime ? commitTime : null,
                binder.with(declaration.extractions())
                        .bind(declaration.projection(), declaration.metadata(), declaration.filterInputs()));
    }

    /** A source cannot tell SELECT * from a list of all declared columns, so it refuses both. */
    private void checkNoColumnIsLost(List<List<Integer>> projection) {
        if (!undeclared.isEmpty()
                && IntStream.range(0, columns().getFieldCount()).allMatch(i -> projection.contains(List.of(i)))) {
            throw table.error("The query reads all columns, but would leave out %s of version %d. %s"
                    .formatted(undeclared, snapshot.version(), NewestSchemaAdapter.advice(snapshot.version())));
        }
    }

    private void checkMetadata(MetadataColumn column) {
        String reason = null;
        if (isChangelog() && column.isOfFile()) {
            reason = "rows move between files, so a copied row would count as changed";
        } else if (readsCommitsAs(OnChange.CHANGE_FEED) && column.needsRowTracking()) {
            reason = "change files do not have it";
        }
        if (reason != null) {
            throw new ValidationException(
                    "The metadata column '%s' of the %s cannot be read with 'scan.on-change' = '%s': %s. Leave it out."
                            .formatted(
                                    column.key(), describe(), inputs.options().onChange(), reason));
        }
    }
}
