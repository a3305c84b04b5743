package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.PlannedSlice;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * All that the enumerator needs to go on. Its size depends neither on the table's nor on the backlog's.
 *
 * @param snapshot the job's columns. It is the binding of the position's snapshot, if of that version.
 * @param planned files before the position that are in no split yet; a bounded number
 * @param returned splits that a failed reader gave back
 * @param unconfirmed splits that were assigned, and may not have reached their readers
 * @param onChange null if the job read one snapshot
 * @param impliedEnd the last version to read, where that was just the newest when the job was planned
 * @param query null in state of format 3
 * @param unfinishedSnapshot the version of a snapshot that the readers may not have emitted whole
 */
@Internal
public record EnumeratorState(
        VersionBinding snapshot,
        TableIdentity identity,
        ScanPosition position,
        List<PlannedSlice> planned,
        List<DeltaSourceSplit> returned,
        List<DeltaSourceSplit> unconfirmed,
        long nextSplitId,
        @Nullable OnChange onChange,
        @Nullable Long impliedEnd,
        @Nullable StoredQuery query,
        @Nullable Long unfinishedSnapshot) {
    public EnumeratorState {
        planned = List.copyOf(planned);
        returned = List.copyOf(returned);
        unconfirmed = List.copyOf(unconfirmed);
    }

    public static EnumeratorState initial(ScanSpec spec) {
        OnChange onChange =
                spec.incremental() == null ? null : spec.incremental().onChange();
        ScanPosition start = ScanPosition.start(spec);
        return new EnumeratorState(
                spec.snapshot(),
                ScanPlanner.identityOf(spec.snapshot()),
                start,
                List.of(),
                List.of(),
                List.of(),
                0,
                onChange,
                null,
                StoredQuery.of(spec),
                start.isSnapshot() ? Long.valueOf(start.version()) : null);
    }
}
