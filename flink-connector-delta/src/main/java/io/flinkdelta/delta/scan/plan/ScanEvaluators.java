package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import org.apache.flink.annotation.Internal;

/**
 * The scan's filter, for all the bindings that planning meets.
 *
 * @param ofChanges tells which partitions the query reads. That decides what a commit does to a stream, so it does
 *     not depend on the options of skipping.
 */
@Internal
public record ScanEvaluators(BoundsEvaluator ofFiles, BoundsEvaluator ofChanges) implements AutoCloseable {
    /** Call it on a thread that sees the user's functions. */
    public static ScanEvaluators of(ScanPushdowns pushdowns) {
        return new ScanEvaluators(
                pushdowns.newSkipper(), new BoundsEvaluator(pushdowns.filter().condition(), true));
    }

    @Override
    public void close() {
        try (ofFiles) {
            ofChanges.close();
        }
    }
}
