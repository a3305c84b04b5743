package io.flinkdelta.flink.source.reader;

import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.flink.source.event.EarlySplitRequestEvent;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** Asks the enumerator for a reader's splits. The task thread owns it. */
final class SplitRequester {
    private final SourceReaderContext context;

    /** A reader that meets a LIMIT ends at once, and Flink fails a job that sends a split to a finished reader. */
    private final boolean allowsEarly;

    private int held;

    /** The enumerator does not know which splits a restored reader has, so the first request is never early. */
    private boolean hasRequested;

    private boolean hasRequestedEarly;

    SplitRequester(SourceReaderContext context, ScanSpec spec) {
        this.context = context;
        allowsEarly = spec.pushdowns().limit() == ScanPushdowns.NO_LIMIT;
    }

    void onAdded(int splits) {
        held += splits;
        hasRequestedEarly = false;
    }

    void onFinished(int splits) {
        held -= splits;
        requestIfIdle();
    }

    void requestIfIdle() {
        if (held == 0) {
            hasRequested = true;
            context.sendSplitRequest();
        }
    }

    /** Asks for a second split, at most once for each split. */
    void requestEarly() {
        if (allowsEarly && hasRequested && held == 1 && !hasRequestedEarly) {
            hasRequestedEarly = true;
            context.sendSourceEventToCoordinator(new EarlySplitRequestEvent());
        }
    }
}
