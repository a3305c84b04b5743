package io.flinkdelta.read;

import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/**
 * A reader's metrics.
 *
 * @param mismatches the Variant values that do not fit their declared types
 * @param skippedRows those of the skipped row groups and pages
 */
@Internal
public record ReadCounters(Counter mismatches, Counter skippedRowGroups, Counter skippedRows) {
    /** The fetching thread counts, and another reports. */
    public static ReadCounters register(MetricGroup metrics) {
        return new ReadCounters(
                metrics.counter("numVariantMismatches", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowGroupsSkipped", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowsSkipped", new ThreadSafeSimpleCounter()));
    }
}
