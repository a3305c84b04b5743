package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.plan.FilePruningResult;
import io.flinkdelta.delta.scan.plan.PlannedSlice;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.table.TableIdentity;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Files, and the position that includes them. The two must be adopted together.
 *
 * @param pruningResults how many files had each
 * @param skippedCommits those that were passed over although they change rows
 * @param failure why the scan cannot go past the position, if it cannot
 */
@Internal
public record PlanningResult(
        List<PlannedSlice> files,
        ScanPosition position,
        TableIdentity identity,
        Map<FilePruningResult, Integer> pruningResults,
        int skippedCommits,
        PlanningStatus status,
        @Nullable DeltaReadException failure) {}
