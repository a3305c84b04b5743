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
        try (FilePlanner planner = new FilePlanner(spec, spec.snapshot(), joinKeys, new Progress.NotStarted())) {
            for (int seen = 0; tasks < most && seen < MOST_FILES; ) {
                FilePlanner.Step step = planner.next();
                for (Slice slice : step.slices()) {
                    cost += SplitQueue.cost(slice);
                    splits += Math.max(1, SplitQueue.pieces(slice, spec.splitSize()));
                }
                tasks = Math.max(1, Math.min(splits, 1 + (cost - 1) / Math.max(1, bytesPerTask)));
                if (step.progress() instanceof Progress.Finished) {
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
