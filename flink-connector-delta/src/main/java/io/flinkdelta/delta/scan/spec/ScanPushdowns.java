package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;

/**
 * The filter, limit and aggregation that the planner has pushed into a scan.
 *
 * @param limit the number of rows after which the scan may stop
 * @param aggregates one for each output, if rows of one file are emitted as a single row. Otherwise it is empty
 */
@Internal
public record ScanPushdowns(
        ScanFilter filter,
        SkippingMode skipping,
        long limit,
        List<FileAggregate> aggregates,
        FilterFingerprint fingerprint)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** Creates the pushdowns of a scan that has no state to restore. */
    public ScanPushdowns(ScanFilter filter, SkippingMode skipping, long limit, List<FileAggregate> aggregates) {
        this(filter, skipping, limit, aggregates, FilterFingerprint.NONE);
    }

    public boolean isAggregated() {
        return !aggregates.isEmpty();
    }

    /** With skipping off, the evaluator always answers that the rows must be read. */
    public BoundsEvaluator newSkippingEvaluator() {
        return new BoundsEvaluator(
                skipping == SkippingMode.OFF ? new Predicate.Opaque(Predicate.TRUE, null) : filter.condition(),
                skipping == SkippingMode.FULL);
    }
}
