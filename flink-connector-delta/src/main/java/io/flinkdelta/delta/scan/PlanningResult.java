package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.scan.plan.FilePruningResult;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.table.TableIdentity;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The files of one planning step, and the position after them. The caller must store both together, or a restore would
 * lose or repeat files.
 *
 * @param pruningResults the number of files with each result
 * @param skippedCommits the number of commits that were skipped although they change rows
 * @param failure set if the scan cannot continue past the position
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
