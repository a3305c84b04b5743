package io.flinkdelta.flink.source.split;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * Slices of one version, to be read in order. One without slices is a receipt, which only a reader's state has.
 *
 * @param firstRow the index in its file of the row at which the first slice resumes. It counts
 *     deleted rows too, so it does not depend on which rows were emitted.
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

    /** Says that the split with an id has reached its reader, and that nothing is left of it. */
    public static DeltaSourceSplit receipt(long id, VersionBinding snapshot) {
        return new DeltaSourceSplit(id, snapshot, List.of(), 0);
    }

    public boolean isReceipt() {
        return slices.isEmpty();
    }

    /** What is left to read from a row of one of the slices on. */
    public DeltaSourceSplit from(int slice, long row) {
        return new DeltaSourceSplit(id, snapshot, slices.subList(slice, slices.size()), row);
    }

    public boolean isOfSnapshot() {
        return slices.get(0).file().change() == FileChange.NONE;
    }

    public long bytes() {
        return slices.stream().mapToLong(FileSlice::length).sum();
    }

    /** A lower bound of its rows' {@link EventTime}. */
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

    /** Short, because Flink logs every split. */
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
