package io.flinkdelta.source;

import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Split;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.fetcher.SingleThreadFetcherManager;

/**
 * Keeps one thread for all of a reader's splits. Flink would retire it after each split, and a
 * retiring thread that competes with its successor can stall a cancellation for 30 seconds.
 */
final class FetchingThread extends SingleThreadFetcherManager<FetchedRows, Split> {
    private final Interruptible work;

    /** Only the task thread uses it. */
    private boolean expectsSplits = true;

    FetchingThread(ScanSpec spec, ReadCounters counters, Configuration configuration) {
        this(spec, counters, configuration, new Interruptible());
    }

    private FetchingThread(ScanSpec spec, ReadCounters counters, Configuration configuration, Interruptible work) {
        super(() -> new BatchFetcher(spec, counters, work), configuration);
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
