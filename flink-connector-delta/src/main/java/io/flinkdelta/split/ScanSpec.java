package io.flinkdelta.split;

import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.StoredFile;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * All that planning decided. It travels in the job graph, so a job that restarts before its first
 * Flink checkpoint still reads the same version.
 *
 * @param snapshot the version that the DDL was matched against: the newest that the scan covers
 * @param writerZone the zone of timestamp partition values without an offset, and of Julian files that name none. It is null
 *     if it is unknown, and a read that needs it then fails
 * @param splitSize the bytes that a split should hold
 * @param failsOnMismatch whether a Variant value that does not fit its declared type is an error, and not NULL
 * @param course null if the snapshot is all that is read
 * @param eventTime null without a watermark
 * @param commit the file of the snapshot's commit as planning saw it, if it did. While that is unchanged, so is the table
 */
@Internal
public record ScanSpec(
        DeltaTable table,
        BoundVersion snapshot,
        @Nullable ZoneId writerZone,
        long splitSize,
        boolean failsOnMismatch,
        Request request,
        @Nullable Course course,
        @Nullable EventTime eventTime,
        @Nullable StoredFile commit)
        implements Serializable {

    /** Where the filter's inputs come from, in the binding of some version. */
    public List<Binding.Output> filterInputs(Binding binding) {
        return binding.outputs()
                .subList(
                        binding.outputs().size() - request.filter().inputs(),
                        binding.outputs().size());
    }

    /** How many outputs lie between the produced row and the filter's inputs. A changelog reads them to tell rows apart. */
    public int comparedOutputs() {
        return course == null
                ? 0
                : course.declaration().filterInputs().size() - request.filter().inputs();
    }

    public boolean usesStatistics() {
        return request.skipping() != Skipping.OFF;
    }

    /** The same scan of one snapshot, and nothing after it. */
    public ScanSpec ofSnapshot(BoundVersion other) {
        return new ScanSpec(table, other, writerZone, splitSize, failsOnMismatch, request, null, null, null);
    }

    /** The last one that the options ask for. */
    public long lastVersion() {
        return course == null ? snapshot.version() : course.end().version();
    }

    public boolean isChangelog() {
        return course != null && course.onChange() == OnChange.CHANGELOG;
    }
}
