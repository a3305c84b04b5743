package io.flinkdelta.delta.scan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table and its options into a scan. Every read starts here: a SQL scan, a lookup join and a system table.
 *
 * <p>A builder is immutable, apart from what it caches of the log. The planner's thread owns it. A storage failure
 * comes out as an {@link UncheckedIOException}, because Flink's planner allows no checked exception.
 */
@Internal
public final class ScanBuilder {
    private final DeltaTable table;
    private final ScanOptions options;
    private final @Nullable VersionScope scope;
    private final @Nullable ResolvedTable resolved;

    public ScanBuilder(DeltaTable table, ScanOptions options) {
        this(table, options, null, null);
    }

    private ScanBuilder(
            DeltaTable table, ScanOptions options, @Nullable VersionScope scope, @Nullable ResolvedTable resolved) {
        this.table = table;
        this.options = options;
        this.scope = scope;
        this.resolved = resolved;
    }

    /**
     * Finds the versions that the options select, and checks the declared columns against them. Only
     * {@link #buildSnapshot} works without this.
     */
    public ScanBuilder withSchema(DeclaredSchema schema, boolean isStreamingRuntime) {
        ResolvedTable.Inputs inputs = new ResolvedTable.Inputs(table, options, schema, isStreamingRuntime);
        return new ScanBuilder(
                table, options, scope, readLog(() -> ResolvedTable.resolve(inputs, new DeltaLog(table), null)));
    }

    /**
     * Takes the newest version from the scope. If that is not the version that {@link #withSchema} saw, the columns are
     * checked again.
     */
    public ScanBuilder inScope(VersionScope newScope) {
        ResolvedTable seen = resolved;
        return new ScanBuilder(table, options, newScope, seen == null ? null : readLog(() -> seen.refresh(newScope)));
    }

    public DeltaTable table() {
        return table;
    }

    /** What is known of the scan before any pushdown. */
    public ResolvedTable resolved() {
        return requireNonNull(resolved, "The scan has no schema yet");
    }

    /** Loads the one version that the options select, or else the newest. */
    public TableSnapshot buildSnapshot() {
        return readLog(() -> {
            DeltaLog log = new DeltaLog(table);
            boolean namesVersion = options.versions().snapshot() instanceof VersionSelector.Version;
            Long newest = scope == null || namesVersion ? null : scope.newestVersion(table, log::newestVersion);
            return new TableSnapshot(
                    table, log, new VersionResolver(table, log, options.versions(), false, newest).namedSnapshot());
        });
    }

    /** Builds a scan of a snapshot, of commits, or of both. The event time is null without a watermark. */
    public ScanSpec buildScan(ScanColumns columns, ScanPushdowns pushdowns, @Nullable EventTimeSpec eventTime) {
        ScanDeclaration declaration = resolved().declare(columns, pushdowns);
        VersionResolver.CommitRange commits = resolved().commits();
        IncrementalScanSpec incremental = commits == null
                ? null
                : new IncrementalScanSpec(
                        commits.start(), commits.end(), options.onChange(), options.pollInterval(), declaration);
        return build(declaration, pushdowns, incremental, eventTime);
    }

    /**
     * Builds a lookup. In the streaming runtime it follows the table, unless the options name the last version to read.
     */
    public LookupScan buildLookup(ScanColumns columns, ScanPushdowns pushdowns) {
        ScanDeclaration declaration = resolved().declare(columns, pushdowns);
        VersionOptions versions = options.versions();
        boolean isPinned = versions.end() != null
                || (versions.snapshot() != null && resolved().isOneSnapshot());
        ScanSpec scan = build(declaration, pushdowns, null, null);
        return new LookupScan(
                scan.ofSnapshot(scan.snapshot()), declaration, resolved().isStreamingRuntime() && !isPinned);
    }

    private ScanSpec build(
            ScanDeclaration declaration,
            ScanPushdowns pushdowns,
            @Nullable IncrementalScanSpec incremental,
            @Nullable EventTimeSpec eventTime) {
        return new ScanSpec(
                table,
                readLog(() -> resolved().bind(declaration)),
                options.writerZone(),
                options.splitSize(),
                options.failsOnMismatch(),
                pushdowns,
                incremental,
                eventTime,
                resolved().commitFile());
    }

    private <T> T readLog(SupplierWithException<T, IOException> read) {
        try {
            return read.get();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Reading the log of the Delta table at %s failed. Check that the storage is reachable and readable."
                            .formatted(table),
                    e);
        }
    }
}
