package io.flinkdelta.flink.source.split;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * File slices of one version, to be read in order. A split without slices is a receipt, which occurs only in a reader's
 * state.
 *
 * @param firstRow the index in its file of the row at which the first slice resumes. It counts deleted and filtered
 *     rows too
 */
@Internal
public record DeltaSourceSplit(long id, VersionBinding snapshot, List<FileSlice> slices, long firstRow)
        implements SourceSplit {

    public DeltaSourceSplit {
        slices = List.copyOf(slices);
        if (firstRow < 0) {
            throw new IllegalArgumentException("Split %d starts at row %d".formatted(id, firstRow));
        }
    }

    /** Creates a receipt, which records that the split with this id reached its reader and has been finished. */
    public static DeltaSourceSplit receipt(long id, VersionBinding snapshot) {
        return new DeltaSourceSplit(id, snapshot, List.of(), 0);
    }

    public boolean isReceipt() {
        return slices.isEmpty();
    }

    /** Returns the rest of this split, starting at a row of one of its slices. */
    public DeltaSourceSplit from(int slice, long row) {
        return new DeltaSourceSplit(id, snapshot, slices.subList(slice, slices.size()), row);
    }

    public boolean isOfSnapshot() {
        return slices.get(0).file().change() == FileChange.NONE;
    }

    public long bytes() {
        return slices.stream().mapToLong(FileSlice::length).sum();
    }

    /** Returns a lower bound of the rows' event time: see {@link EventTimeSpec}. */
    public long minEventTime() {
        return slices.stream()
                .mapToLong(slice -> slice.file().minEventTime())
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
        return "split %d of version %d: %d slices from row %d of %s"
                .formatted(
                        id,
                        snapshot.version(),
                        slices.size(),
                        firstRow,
                        isReceipt()
                                ? "no file"
                                : Secrets.redact(slices.get(0).file().path()));
    }
}
