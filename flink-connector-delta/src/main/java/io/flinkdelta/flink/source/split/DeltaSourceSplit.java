package io.flinkdelta.flink.source.split;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * File slices of one binding, to be read in order. They are of one snapshot, or of commits in version order. A split
 * without slices is a receipt, which occurs only in a reader's state.
 *
 * @param firstRow the index in its file of the row at which the first slice resumes. It counts deleted and filtered
 *     rows too
 */
@Internal
public record DeltaSourceSplit(long id, List<PlannedSlice> slices, long firstRow) implements SourceSplit {
    public DeltaSourceSplit {
        slices = List.copyOf(slices);
        if (firstRow < 0) {
            throw new IllegalArgumentException("Split %d starts at row %d".formatted(id, firstRow));
        }
    }

    /** Creates a receipt, which records that the split with this id reached its reader and has been finished. */
    public static DeltaSourceSplit receipt(long id) {
        return new DeltaSourceSplit(id, List.of(), 0);
    }

    public boolean isReceipt() {
        return slices.isEmpty();
    }

    /** Returns the rest of this split, starting at a row of one of its slices. */
    public DeltaSourceSplit from(int slice, long row) {
        return new DeltaSourceSplit(id, slices.subList(slice, slices.size()), row);
    }

    public VersionBinding firstVersion() {
        return slices.get(0).version();
    }

    public boolean isOfSnapshot() {
        return slices.get(0).isOfSnapshot();
    }

    public long bytes() {
        return slices.stream().mapToLong(file -> file.slice().length()).sum();
    }

    /** Returns a lower bound of the rows' event time: see {@link EventTimeSpec}. */
    public long minEventTime() {
        return slices.stream()
                .mapToLong(file -> file.slice().file().minEventTime())
                .min()
                .orElseThrow();
    }

    @Override
    public String splitId() {
        return Long.toString(id);
    }

    /** The text is short, because Flink logs every split. */
    @Override
    public String toString() {
        if (isReceipt()) {
            return "receipt of split " + id;
        }
        long first = firstVersion().version();
        long last = slices.get(slices.size() - 1).version().version();
        return "split %d of %s: %d slices from row %d of %s"
                .formatted(
                        id,
                        first == last ? "version " + first : "versions " + first + " to " + last,
                        slices.size(),
                        firstRow,
                        Secrets.redact(slices.get(0).slice().file().path()));
    }
}
