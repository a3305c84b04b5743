package io.flinkdelta.delta.scan.read;

import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;

/**
 * A reader's metrics.
 *
 * @param mismatches the Variant values that do not fit their declared types
 * @param skippedRows those of the skipped row groups and pages
 * @param bytes those fetched of data files
 */
@Internal
public record ReadCounters(Counter mismatches, Counter skippedRowGroups, Counter skippedRows, Counter bytes) {
    public static ReadCounters unreported() {
        return new ReadCounters(new SimpleCounter(), new SimpleCounter(), new SimpleCounter(), new SimpleCounter());
    }

    /** The fetching thread counts, and another reports. */
    public static ReadCounters register(OperatorMetricGroup metrics) {
        return new ReadCounters(
                metrics.counter("numVariantMismatches", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowGroupsSkipped", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowsSkipped", new ThreadSafeSimpleCounter()),
                metrics.getIOMetricGroup().getNumBytesInCounter());
    }
}
