package io.flinkdelta.flink.source.reader;

import io.flinkdelta.flink.source.event.RestoredSplitsEvent;
import io.flinkdelta.flink.source.event.SplitAckEvent;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReaderContext;

/**
 * The reader's side of the split acknowledgements, which the enumerator's SplitAckTracker describes. The task thread
 * owns it.
 */
final class SplitAckSender {
    private static final long NO_SPLIT = -1;

    private final SourceReaderContext context;

    private final List<Long> restored = new ArrayList<>();
    private long last = NO_SPLIT;

    SplitAckSender(SourceReaderContext context) {
        this.context = context;
    }

    void restore(List<DeltaSourceSplit> splits) {
        splits.forEach(split -> restored.add(split.id()));
    }

    void reportRestored() {
        context.sendSourceEventToCoordinator(new RestoredSplitsEvent(List.copyOf(restored)));
    }

    void acknowledge(DeltaSourceSplit split) {
        last = split.id();
        context.sendSourceEventToCoordinator(new SplitAckEvent());
    }

    /**
     * Adds the receipt of the last split to the state. An unfinished split needs none, because it is in the state
     * itself.
     */
    List<DeltaSourceSplit> addReceipt(List<DeltaSourceSplit> unfinished) {
        return unfinished.stream().anyMatch(split -> split.id() == last)
                ? unfinished
                : Stream.concat(unfinished.stream(), Stream.of(DeltaSourceSplit.receipt(last)))
                        .toList();
    }
}
