package io.flinkdelta.flink.source.state;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.IncrementalScanSpec;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.flink.source.runtime.JobFailures;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Checks whether a job can continue from the state of another job, which may have had other options and columns. */
@Internal
public final class StateCompatibility {
    private StateCompatibility() {}

    /** Fails unless the state fits the job. */
    public static void check(EnumeratorState state, ScanSpec job) {
        if (state.position().progress() instanceof ListingProgress.Unreadable lost) {
            throw refusal(job, lost.problem());
        }
        checkTable(job, state.snapshot());
        String problem = Stream.of(
                        modeConflict(state, job),
                        filterConflict(state, job),
                        zoneConflict(state, job),
                        columnConflict(state, job))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (problem != null) {
            throw refusal(job, problem + " " + remedies(state.position().lastStartedVersion()));
        }
    }

    /**
     * Splits and the changelog's operator may hold parts of several versions. The stored job must therefore first run
     * to the end of a version, or the sink would keep deleted rows.
     */
    private static String remedies(long version) {
        if (version < 0) {
            return "The stored job has read nothing, so start this one without the state.";
        }
        return "Undo the change. Or restore the earlier query with %s and let it finish, and then start this one without the state: %s"
                .formatted(StoredPosition.endAt(version), StoredPosition.startsAfter(version));
    }

    private static @Nullable String modeConflict(EnumeratorState state, ScanSpec job) {
        IncrementalScanSpec incremental = job.incremental();
        OnChange before = state.onChange();
        if (incremental == null && !state.position().isSnapshot()) {
            return "The restored stream has reached version %d, but this job reads one snapshot, as 'scan.mode' or 'scan.version' says."
                    .formatted(state.position().version());
        } else if (incremental != null
                && before != null
                && before != incremental.onChange()
                && (before.readsDeletes() || incremental.onChange().readsDeletes())) {
            return "The restored state is of a job whose 'scan.on-change' was '%s', and '%s' gives other rows."
                    .formatted(before, incremental.onChange());
        }
        return null;
    }

    /**
     * Whether the job's future rows depend on the rows that it emitted before. A changelog retracts them, and the parts
     * of a snapshot must add up to one table.
     */
    private static boolean buildsOnEarlierRows(EnumeratorState state, ScanSpec job) {
        return job.isChangelog() || state.unfinishedSnapshot() != null;
    }

    private static @Nullable String filterConflict(EnumeratorState state, ScanSpec job) {
        FilterFingerprint now = job.pushdowns().fingerprint();
        if (state.query() == null || state.query().filter().hash() == now.hash() || !buildsOnEarlierRows(state, job)) {
            return null;
        }
        return "The restored %s had the filter [%s], but this query has [%s], so rows would be lost or wrongly kept."
                .formatted(
                        job.isChangelog() ? "changelog" : "scan is in the middle of a snapshot, and",
                        state.query().filter().text(),
                        now.text());
    }

    private static @Nullable String zoneConflict(EnumeratorState state, ScanSpec job) {
        ZoneId before = state.query() == null ? null : state.query().writerZone();
        ZoneId now = job.writerZone();
        boolean matters = buildsOnEarlierRows(state, job)
                && job.snapshot().binding().partitionColumns().stream()
                        .anyMatch(column -> column.tableType().is(TypeKind.TIMESTAMP));
        if (!matters || before == null || now == null || before.getRules().equals(now.getRules())) {
            return null;
        }
        return "The restored job read timestamp partition values in the zone %s, but 'partition.time-zone' is now %s."
                .formatted(before, now);
    }

    /**
     * The columns may change between two commits. A changelog's columns may never change, because it retracts the rows
     * that it emitted before.
     */
    private static @Nullable String columnConflict(EnumeratorState state, ScanSpec job) {
        boolean isBetweenCommits = state.position().isBetweenCommits()
                && Stream.of(state.planned(), state.returned(), state.unconfirmed())
                        .allMatch(List::isEmpty);
        boolean isFree =
                isBetweenCommits && !job.isChangelog() && (state.query() == null || state.unfinishedSnapshot() == null);
        return isFree
                ? null
                : columnConflict(state.snapshot(), job, state.query() == null || state.unfinishedSnapshot() != null);
    }

    /** Returns the state with this job's own options and columns, and the stored position and splits. */
    public static EnumeratorState adapt(EnumeratorState state, ScanSpec job) {
        ScanPosition position = state.position();
        IncrementalScanSpec incremental = job.incremental();
        boolean isInSnapshot = position.isInSnapshot()
                && position.version() == state.snapshot().version();
        boolean hasImpliedEnd = incremental != null && incremental.end().isImplied();
        return new EnumeratorState(
                isInSnapshot ? state.snapshot() : job.snapshot(),
                state.identity(),
                position,
                state.planned(),
                state.returned(),
                state.unconfirmed(),
                state.nextSplitId(),
                incremental == null ? null : incremental.onChange(),
                hasImpliedEnd
                        ? Objects.requireNonNullElse(
                                state.impliedEnd(),
                                requireNonNull(incremental).end().version())
                        : null,
                StoredQuery.of(job),
                state.unfinishedSnapshot(),
                state.undelivered());
    }

    /** Fails unless a reader's restored split fits the job. */
    public static void check(DeltaSourceSplit split, ScanSpec job) {
        checkTable(job, split.firstVersion());
        String problem = columnConflict(split.firstVersion(), job, true);
        if (problem != null) {
            throw refusal(job, problem + " Undo the change, and stop the job when it has caught up.");
        }
    }

    /**
     * Checks the table id of a snapshot scan. A stream may pass a {@code REPLACE TABLE}, which changes the id, so its
     * planner checks the log instead.
     */
    private static void checkTable(ScanSpec job, VersionBinding restored) {
        if (job.incremental() == null
                && !restored.tableId().equals(job.snapshot().tableId())) {
            throw refusal(
                    job,
                    ("The restored state belongs to table id %s, but this table has id %s: it was"
                                    + " dropped and created again, or it is another table. Start the job without the state, into an emptied sink.")
                            .formatted(restored.tableId(), job.snapshot().tableId()));
        }
    }

    /**
     * {@code mayLackCompared} allows for a binding from format 3, whose changelogs did not read extra columns for
     * comparing rows.
     */
    private static @Nullable String columnConflict(VersionBinding restored, ScanSpec job, boolean mayLackCompared) {
        ColumnBinding before = restored.binding();
        ColumnBinding now = job.snapshot().binding();
        if (mayLackCompared && before.outputs().size() < now.outputs().size()) {
            List<ColumnBinding.Output> outputs = new ArrayList<>(now.outputs());
            int end = outputs.size() - job.pushdowns().filter().inputs();
            outputs.subList(end - job.comparedOutputs(), end).clear();
            now = new ColumnBinding(now.fileColumns(), now.partitionColumns(), outputs);
        }
        if (before.outputIdentities().equals(now.outputIdentities())) {
            return null;
        } else if (!before.describeOutputs().equals(now.describeOutputs())) {
            return "The restored scan of version %d reads %s, but this query reads %s."
                    .formatted(restored.version(), before.describeOutputs(), now.describeOutputs());
        }
        return job.isChangelog()
                ? "One of the columns %s has been replaced since version %d, so the changelog cannot retract the rows that it emitted."
                        .formatted(now.describeOutputs(), restored.version())
                : null;
    }

    private static RuntimeException refusal(ScanSpec job, String problem) {
        return JobFailures.toJobFailure(job.table().error(problem));
    }
}
