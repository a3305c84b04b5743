package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import org.apache.flink.annotation.Internal;

/**
 * The evaluators of the scan's filter, shared by all the bindings of a scan.
 *
 * @param ofFiles decides which files to skip
 * @param ofChanges decides which partitions the query reads. That determines whether a commit fails a stream, so it
 *     ignores the skipping options
 */
@Internal
public record ScanEvaluators(BoundsEvaluator ofFiles, BoundsEvaluator ofChanges) implements AutoCloseable {
    /** Call it on a thread whose class loader has the user's functions. */
    public static ScanEvaluators of(ScanPushdowns pushdowns) {
        return new ScanEvaluators(
                pushdowns.newSkippingEvaluator(),
                new BoundsEvaluator(pushdowns.filter().condition(), true));
    }

    @Override
    public void close() {
        try (ofFiles) {
            ofChanges.close();
        }
    }
}
