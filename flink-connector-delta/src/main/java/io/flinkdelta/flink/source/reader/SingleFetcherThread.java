package io.flinkdelta.flink.source.reader;

import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.runtime.InterruptibleWork;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;

/**
 * Keeps one fetching thread for all of a reader's splits. Flink would shut the thread down after each split, and a
 * thread that shuts down while its successor starts can stall a cancellation for 30 seconds.
 */
final class SingleFetcherThread extends SingleThreadFetcherManager<BatchRecords, DeltaSourceSplit> {
    private final InterruptibleWork work;

    /** Only the task thread uses it. */
    private boolean expectsSplits = true;

    SingleFetcherThread(ScanSpec spec, ReadCounters counters, Configuration configuration) {
        this(spec, counters, configuration, new InterruptibleWork());
    }

    private SingleFetcherThread(
            ScanSpec spec, ReadCounters counters, Configuration configuration, InterruptibleWork work) {
        super(() -> new DeltaSplitReader(spec, counters, work), configuration);
        this.work = work;
    }

    void expectNoMoreSplits() {
        expectsSplits = false;
    }

    @Override
    public boolean maybeShutdownFinishedFetchers() {
        return !expectsSplits && super.maybeShutdownFinishedFetchers();
    }

    @Override
    public synchronized void close(long timeoutMillis) throws Exception {
        work.stop();
        super.close(timeoutMillis);
    }
}
