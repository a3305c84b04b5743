package io.flinkdelta.split;

import io.flinkdelta.filter.Filter;
import io.flinkdelta.filter.Predicate;
import io.flinkdelta.filter.Skipper;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * What a query asks of the rows, apart from their columns.
 *
 * @param limit how many rows are enough
 * @param isAggregated whether any number of one file's rows may be emitted as one, with their count
 */
@Internal
public record Request(Filter filter, Skipping skipping, long limit, boolean isAggregated, FilterIdentity identity)
        implements Serializable {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /** For a scan whose state is never restored. */
    public Request(Filter filter, Skipping skipping, long limit, boolean isAggregated) {
        this(filter, skipping, limit, isAggregated, FilterIdentity.NONE);
    }

    /** With skipping off, it is never sure of anything. */
    public Skipper newSkipper() {
        return new Skipper(
                skipping == Skipping.OFF ? new Predicate.Opaque(Predicate.TRUE, null) : filter.condition(),
                skipping == Skipping.FULL);
    }
}
