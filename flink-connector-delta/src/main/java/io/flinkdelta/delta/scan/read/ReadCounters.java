package io.flinkdelta.delta.scan.read;

import org.apache.flink.annotation.Internal;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;

/**
 * A reader's metrics.
 *
 * @param mismatches counts the Variant values that do not fit their declared types
 * @param skippedRows counts the rows of skipped row groups and pages
 * @param bytes counts the bytes fetched from data files
 */
@Internal
public record ReadCounters(Counter mismatches, Counter skippedRowGroups, Counter skippedRows, Counter bytes) {
    public static ReadCounters unreported() {
        return new ReadCounters(new SimpleCounter(), new SimpleCounter(), new SimpleCounter(), new SimpleCounter());
    }

    /** Registers thread-safe counters, because the fetching thread counts and another thread reports. */
    public static ReadCounters register(OperatorMetricGroup metrics) {
        return new ReadCounters(
                metrics.counter("numVariantMismatches", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowGroupsSkipped", new ThreadSafeSimpleCounter()),
                metrics.counter("numRowsSkipped", new ThreadSafeSimpleCounter()),
                metrics.getIOMetricGroup().getNumBytesInCounter());
    }
}
