package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * What a query asks of the rows, apart from their columns.
 *
 * @param limit how many rows are enough
 * @param isAggregated whether any number of one file's rows may be emitted as one, with their count
 */
@Internal
public record ScanPushdowns(
        ScanFilter filter, SkippingMode skipping, long limit, boolean isAggregated, FilterFingerprint fingerprint)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** For a scan whose state is never restored. */
    public ScanPushdowns(ScanFilter filter, SkippingMode skipping, long limit, boolean isAggregated) {
        this(filter, skipping, limit, isAggregated, FilterFingerprint.NONE);
    }

    /** With skipping off, it is never sure of anything. */
    public BoundsEvaluator newSkipper() {
        return new BoundsEvaluator(
                skipping == SkippingMode.OFF ? new Predicate.Opaque(Predicate.TRUE, null) : filter.condition(),
                skipping == SkippingMode.FULL);
    }
}
