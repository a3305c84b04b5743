package io.flinkdelta.source;

import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SourceReaderContext;

/** A reader's side of {@link Handovers}. The task thread owns it. */
final class Receipts {
    private static final long NO_SPLIT = -1;

    private final SourceReaderContext context;
    private final BoundVersion snapshot;
    private final List<Long> restored = new ArrayList<>();
    private long last = NO_SPLIT;

    /** Takes any version, as a receipt must have one. */
    Receipts(SourceReaderContext context, BoundVersion snapshot) {
        this.context = context;
        this.snapshot = new BoundVersion(
                snapshot.tableId(), snapshot.version(), null, new Binding(Struct.of(), List.of(), List.of()));
    }

    void restore(List<Split> splits) {
        splits.forEach(split -> restored.add(split.id()));
    }

    void report() {
        context.sendSourceEventToCoordinator(new RestoredSplitsEvent(List.copyOf(restored)));
    }

    void receive(Split split) {
        last = split.id();
        context.sendSourceEventToCoordinator(new SplitAckEvent());
    }

    /** A split that is not finished is its own receipt. */
    List<Split> addTo(List<Split> unfinished) {
        return unfinished.stream().anyMatch(split -> split.id() == last)
                ? unfinished
                : Stream.concat(unfinished.stream(), Stream.of(Split.receipt(last, snapshot)))
                        .toList();
    }
}
