package io.flinkdelta.flink.source.state;

import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The enumerator's checkpointed state. Its size depends on neither the table's size nor the backlog.
 *
 * @param snapshot the binding of the job's columns. If the position is in a snapshot of this version, that snapshot is
 *     read with it
 * @param planned the files before the position that are not in a split yet. Their number is bounded
 * @param returned the splits that failed readers gave back
 * @param unconfirmed the splits that were assigned, but may not have reached their readers
 * @param onChange null if the job read only a snapshot
 * @param impliedEnd the last version to read, if that was only the newest version when the job was planned
 * @param query null in state of format 3
 * @param unfinishedSnapshot the version of a snapshot that the readers may not have emitted completely
 * @param undelivered null in state of format 3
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
        @Nullable Long unfinishedSnapshot,
        @Nullable Undelivered undelivered) {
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
                start.isSnapshot() ? Long.valueOf(start.version()) : null,
                new Undelivered(start.version(), null));
    }
}
