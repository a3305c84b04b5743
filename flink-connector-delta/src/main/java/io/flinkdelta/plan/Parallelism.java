package io.flinkdelta.plan;

import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Slice;
import java.io.IOException;
import org.apache.flink.annotation.Internal;

/** Sizes a batch scan by the files that it will read. */
@Internal
public final class Parallelism {
    /** The enumerator lists the files again, so a table with more is simply taken to be large. */
    private static final int MOST_FILES = 50_000;

    private Parallelism() {}

    /** From 1 to {@code most}, and no more than the scan has splits. */
    public static int infer(ScanSpec spec, JoinKeys joinKeys, long bytesPerTask, int most) throws IOException {
        long cost = 0;
        long splits = 0;
        long tasks = 1;
        try (FilePlanner planner = FilePlanner.fromStart(spec, joinKeys)) {
            for (int seen = 0; tasks < most && seen < MOST_FILES; ) {
                Step step = planner.next(false, true);
                for (Planned file : step.files()) {
                    Slice slice = file.slice();
                    cost += SplitQueue.cost(slice);
                    splits += Math.max(1, SplitQueue.pieces(slice, spec.splitSize()));
                }
                tasks = Math.max(1, Math.min(splits, 1 + (cost - 1) / Math.max(1, bytesPerTask)));
                // The enumerator reports a fault, in a way that decides whether the job restarts.
                if (step.outlook().ahead() != Outlook.Ahead.FILES || step.fault() != null) {
                    return (int) Math.min(tasks, most);
                }
                seen += step.fates().values().stream()
                        .mapToInt(Integer::intValue)
                        .sum();
            }
        }
        return most;
    }
}
