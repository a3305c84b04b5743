package io.flinkdelta.flink.source.split;

import io.flinkdelta.delta.scan.PlanningResult;
import io.flinkdelta.delta.scan.PlanningStatus;
import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Infers the parallelism of a batch scan from the files that it will read. */
@Internal
public final class ParallelismInference {
    /**
     * A table with more files gets the maximum parallelism. The limit keeps this listing short, since the enumerator
     * repeats it.
     */
    private static final int MAX_FILES = 50_000;

    private ParallelismInference() {}

    /** Returns a number from 1 to {@code maxParallelism}, and no more than the scan has splits. */
    public static int infer(ScanSpec spec, JoinKeyFilter joinKeys, long bytesPerTask, int maxParallelism)
            throws IOException {
        long cost = 0;
        long splits = 0;
        long tasks = 1;
        try (ScanPlanner planner = ScanPlanner.fromStart(spec, joinKeys)) {
            for (int seen = 0; tasks < maxParallelism && seen < MAX_FILES; ) {
                PlanningResult result = planner.next(false, true);
                for (PlannedSlice file : result.files()) {
                    FileSlice slice = file.slice();
                    cost += SplitQueue.cost(slice);
                    splits += Math.max(1, SplitQueue.pieces(slice, spec.splitSize()));
                }
                tasks = Math.max(1, Math.min(splits, 1 + (cost - 1) / Math.max(1, bytesPerTask)));
                // A failure is left for the enumerator to report, which also decides whether the job restarts.
                if (result.status().remaining() != PlanningStatus.Remaining.FILES || result.failure() != null) {
                    return (int) Math.min(tasks, maxParallelism);
                }
                seen += result.pruningResults().values().stream()
                        .mapToInt(Integer::intValue)
                        .sum();
            }
        }
        return maxParallelism;
    }
}
