package io.flinkdelta.read;

import io.flinkdelta.filter.RowFilter;
import io.flinkdelta.filter.Skipper;
import io.flinkdelta.parquet.Workspace;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.storage.Prefetcher;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** What the slices that one thread reads have in common. That thread owns it. */
@Internal
public final class ReadContext implements AutoCloseable {
    final ScanSpec spec;
    final ReadCounters counters;
    final Skipper skipper;
    final RowJudge rowJudge;
    final Workspace workspace = new Workspace();
    final Prefetcher prefetcher = Prefetcher.withThreads();

    /** Null if every row passes. */
    final @Nullable RowFilter filter;

    public ReadContext(ScanSpec spec, ReadCounters counters) {
        this.spec = spec;
        this.counters = counters;
        skipper = spec.request().newSkipper();
        rowJudge = new RowJudge(spec.request().filter());
        filter = spec.request().filter().appliesToRows()
                ? new RowFilter(spec.request().filter())
                : null;
    }

    @Override
    public void close() {
        try (skipper;
                rowJudge;
                prefetcher) {
            if (filter != null) {
                filter.close();
            }
        }
    }
}
