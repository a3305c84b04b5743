package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * The filter, limit and aggregation that the planner has pushed into a scan.
 *
 * @param limit the number of rows after which the scan may stop
 * @param isAggregated whether rows of one file may be emitted as a single row with their count
 */
@Internal
public record ScanPushdowns(
        ScanFilter filter, SkippingMode skipping, long limit, boolean isAggregated, FilterFingerprint fingerprint)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** Creates the pushdowns of a scan that has no state to restore. */
    public ScanPushdowns(ScanFilter filter, SkippingMode skipping, long limit, boolean isAggregated) {
        this(filter, skipping, limit, isAggregated, FilterFingerprint.NONE);
    }

    /** With skipping off, the evaluator always answers that the rows must be read. */
    public BoundsEvaluator newSkippingEvaluator() {
        return new BoundsEvaluator(
                skipping == SkippingMode.OFF ? new Predicate.Opaque(Predicate.TRUE, null) : filter.condition(),
                skipping == SkippingMode.FULL);
    }
}
