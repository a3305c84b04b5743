package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.table.DeltaTable;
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
 * @param incremental null if the snapshot is all that is read
 * @param eventTime null without a watermark
 * @param commit the file of the snapshot's commit as planning saw it, if it did. While that is unchanged, so is the table
 */
@Internal
public record ScanSpec(
        DeltaTable table,
        VersionBinding snapshot,
        @Nullable ZoneId writerZone,
        long splitSize,
        boolean failsOnMismatch,
        ScanPushdowns pushdowns,
        @Nullable IncrementalScanSpec incremental,
        @Nullable EventTimeSpec eventTime,
        @Nullable FileInfo commit)
        implements Serializable {

    /** Where the filter's inputs come from, in the binding of some version. */
    public List<ColumnBinding.Output> filterInputs(ColumnBinding binding) {
        return binding.outputs()
                .subList(
                        binding.outputs().size() - pushdowns.filter().inputs(),
                        binding.outputs().size());
    }

    /** How many outputs lie between the produced row and the filter's inputs. A changelog reads them to tell rows apart. */
    public int comparedOutputs() {
        return incremental == null
                ? 0
                : incremental.declaration().filterInputs().size()
                        - pushdowns.filter().inputs();
    }

    public boolean usesStatistics() {
        return pushdowns.skipping() != SkippingMode.OFF;
    }

    /** The same scan of one snapshot, and nothing after it. */
    public ScanSpec ofSnapshot(VersionBinding other) {
        return new ScanSpec(table, other, writerZone, splitSize, failsOnMismatch, pushdowns, null, null, null);
    }

    /** The last one that the options ask for. */
    public long lastVersion() {
        return incremental == null ? snapshot.version() : incremental.end().version();
    }

    public boolean isChangelog() {
        return incremental != null && incremental.onChange() == OnChange.CHANGELOG;
    }
}
