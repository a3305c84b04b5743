package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.spec.OnChange;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** Describes where a stored job stands in its table, and which options carry on from there. */
@Internal
public final class StoredPosition {
    private StoredPosition() {}

    static String endAt(long version) {
        return "'scan.ending-version' = '%d'".formatted(version);
    }

    static String startsAfter(long version) {
        return "with 'scan.starting-version' = '%d' for only the later changes, or with 'scan.version' = '%d' and 'scan.mode' = 'continuous' for all rows again and then the later changes."
                .formatted(version + 1, version);
    }

    /** Returns lines for a person to read. */
    public static List<String> describe(EnumeratorState state) {
        StoredQuery query = state.query();
        return List.of(
                "table: %s (id %s)"
                        .formatted(
                                query == null ? "not stored by this version of the connector" : query.table(),
                                state.identity().tableId()),
                "read as: "
                        + (state.onChange() == null ? "one snapshot" : "'scan.on-change' = '" + state.onChange() + "'"),
                "filter: " + (query == null ? "not stored" : query.filter().text()),
                "position: " + position(state),
                "to carry on: " + advice(state));
    }

    private static String position(EnumeratorState state) {
        long started = state.position().lastStartedVersion();
        Undelivered first = state.undelivered();
        if (first == null) {
            return "no version after %d has been begun".formatted(started);
        } else if (state.unfinishedSnapshot() != null) {
            return "in the snapshot of version " + state.unfinishedSnapshot();
        }
        return first.version() > started
                ? "version %d is next".formatted(first.version())
                : "versions %d to %d are not finished".formatted(first.version(), started);
    }

    /** A changelog's operator may still hold rows that the readers have finished. */
    private static String advice(EnumeratorState state) {
        long started = state.position().lastStartedVersion();
        OnChange mode = state.onChange();
        if (mode == null) {
            return "restore the job. No option starts in the middle of a snapshot.";
        } else if (started < 0) {
            return "start a job without the state, since this one has read nothing.";
        }
        boolean isFinished =
                state.undelivered() != null && state.undelivered().version() > started && !mode.isChangelog();
        return "restore the job. Or %sstart a job without the state: %s"
                .formatted(
                        isFinished ? "" : "restore it with %s and let it finish, and then ".formatted(endAt(started)),
                        startsAfter(started));
    }
}
