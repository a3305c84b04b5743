package io.flinkdelta.delta.scan.read;

import io.flinkdelta.common.expr.BoundsEvaluator;
import io.flinkdelta.common.expr.RowFilter;
import io.flinkdelta.common.io.FetchWindow;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.format.parquet.page.PageBuffers;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The state that all the slice readers of one thread share. That thread owns it. */
@Internal
public final class ReadContext implements AutoCloseable {
    final ScanSpec spec;
    final ReadCounters counters;
    final BoundsEvaluator evaluator;
    final PartialRowEvaluator partialRowEvaluator;
    final BatchAggregator aggregator;
    final PageBuffers buffers = new PageBuffers();
    final FetchWindow window = new FetchWindow();

    /** Null if every row passes. */
    final @Nullable RowFilter filter;

    public ReadContext(ScanSpec spec, ReadCounters counters) {
        this.spec = spec;
        this.counters = counters;
        aggregator = new BatchAggregator(spec.pushdowns().aggregates());
        evaluator = spec.pushdowns().newSkippingEvaluator();
        partialRowEvaluator = new PartialRowEvaluator(spec.pushdowns().filter());
        filter = spec.pushdowns().filter().appliesToRows()
                ? new RowFilter(spec.pushdowns().filter())
                : null;
    }

    @Override
    public void close() {
        try (evaluator;
                partialRowEvaluator) {
            if (filter != null) {
                filter.close();
            }
        }
    }
}
