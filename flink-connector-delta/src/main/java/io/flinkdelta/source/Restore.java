package io.flinkdelta.source;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.plan.Position;
import io.flinkdelta.plan.Progress;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Course;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import io.flinkdelta.state.EnumeratorState;
import java.util.Objects;
import java.util.stream.Stream;

/** Decides whether state that one job stored can go on in another, which was planned on a later version. */
final class Restore {
    private Restore() {}

    /** Fails unless the state fits the job. */
    static void check(EnumeratorState state, ScanSpec job) {
        Position position = state.position();
        Course course = job.course();
        if (position.progress() instanceof Progress.Lost lost) {
            throw refusal(job, lost.problem());
        }
        checkTable(job, state.snapshot());
        if (course == null && !position.isSnapshot()) {
            throw refusal(
                    job,
                    ("The restored stream has reached version %d, but this job reads one snapshot. Set"
                                    + " 'scan.mode' to 'continuous' or name an end, or start the job without the state.")
                            .formatted(position.version()));
        }
        OnChange before = state.onChange();
        if (course != null
                && before != null
                && before != course.onChange()
                && (before.readsDeletes() || course.onChange().readsDeletes())) {
            throw refusal(
                    job,
                    ("The restored state is of a job whose 'scan.on-change' was '%s', and '%s' gives other"
                                    + " rows. Set it back, or start the job without the state.")
                            .formatted(before.key(), course.onChange().key()));
        }
        // Between two commits, the query may change. A changelog's may not, as it retracts what it emitted before.
        if (job.isChangelog()
                || !position.isAtRest()
                || Stream.of(state.planned(), state.returned(), state.unconfirmed())
                        .anyMatch(work -> !work.isEmpty())) {
            checkColumns(job, state.snapshot());
        }
    }

    /** The state as the job would have stored it. */
    static EnumeratorState adapt(EnumeratorState state, ScanSpec job) {
        Position position = state.position();
        Course course = job.course();
        boolean isInSnapshot = position.isInSnapshot()
                && position.version() == state.snapshot().version();
        boolean hasImpliedEnd = course != null && course.end().isImplied();
        return new EnumeratorState(
                isInSnapshot ? state.snapshot() : job.snapshot(),
                state.identity(),
                position,
                state.planned(),
                state.returned(),
                state.unconfirmed(),
                state.nextSplitId(),
                course == null ? null : course.onChange(),
                hasImpliedEnd
                        ? Objects.requireNonNullElse(
                                state.impliedEnd(), requireNonNull(course).end().version())
                        : null);
    }

    /** For a split that a reader restores. */
    static void check(Split split, ScanSpec job) {
        checkTable(job, split.snapshot());
        checkColumns(job, split.snapshot());
    }

    /** A stream may pass a {@code REPLACE TABLE}, which changes the id. Its planner checks the log instead. */
    private static void checkTable(ScanSpec job, BoundVersion restored) {
        if (job.course() == null && !restored.tableId().equals(job.snapshot().tableId())) {
            throw refusal(
                    job,
                    ("The restored state belongs to table id %s, but this table has id %s: it was"
                                    + " dropped and created again, or it is another table. Start the job without the state.")
                            .formatted(restored.tableId(), job.snapshot().tableId()));
        }
    }

    private static void checkColumns(ScanSpec job, BoundVersion restored) {
        Binding before = restored.binding();
        Binding now = job.snapshot().binding();
        if (before.identifyOutputs().equals(now.identifyOutputs())) {
            return;
        }
        if (!before.describeOutputs().equals(now.describeOutputs())) {
            throw refusal(
                    job,
                    ("The restored scan of version %d reads %s, but this query reads %s. Finish it"
                                    + " with the same columns, or start the job without the state.")
                            .formatted(restored.version(), before.describeOutputs(), now.describeOutputs()));
        } else if (job.isChangelog()) {
            throw refusal(
                    job,
                    ("One of the columns %s has been replaced since version %d, so the changelog cannot retract"
                                    + " the rows that it emitted. Start the job without the state.")
                            .formatted(now.describeOutputs(), restored.version()));
        }
    }

    private static RuntimeException refusal(ScanSpec job, String problem) {
        return Failures.toJobFailure(new DeltaReadException(job.table().toString(), problem));
    }
}
