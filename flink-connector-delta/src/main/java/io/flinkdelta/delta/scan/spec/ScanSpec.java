package io.flinkdelta.delta.scan.spec;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Everything that planning has decided about a scan. It travels in the job graph, so a job that restarts before its
 * first Flink checkpoint still reads the same version.
 *
 * @param snapshot the version that the DDL was matched against, which is the newest existing version that the scan
 *     covers
 * @param writerZone the zone of timestamp partition values without an offset, and of Julian-calendar files that name
 *     none. It is null if unknown, and a read that needs it then fails
 * @param splitSize the target size of a split, in bytes
 * @param failsOnMismatch whether a Variant value that does not fit its declared type is an error, instead of NULL
 * @param incremental null if only the snapshot is read
 * @param eventTime null without a watermark
 * @param commit the status of the snapshot's commit file at planning, if it existed. While it is unchanged, the table
 *     has not been replaced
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
    /** Returns the outputs that are the filter's inputs, in the binding of any version. */
    public List<ColumnBinding.Output> filterInputs(ColumnBinding binding) {
        return binding.outputs()
                .subList(
                        binding.outputs().size() - pushdowns.filter().inputs(),
                        binding.outputs().size());
    }

    /**
     * Returns the number of outputs between the produced row and the filter's inputs. A changelog reads them only to
     * compare rows.
     */
    public int comparedOutputs() {
        return incremental == null
                ? 0
                : incremental.declaration().filterInputs().size()
                        - pushdowns.filter().inputs();
    }

    public boolean usesStatistics() {
        return pushdowns.skipping() != SkippingMode.OFF;
    }

    /** Returns a scan of only the given snapshot, with the same options and pushdowns. */
    public ScanSpec ofSnapshot(VersionBinding other) {
        return new ScanSpec(table, other, writerZone, splitSize, failsOnMismatch, pushdowns, null, null, null);
    }

    /** Returns the last version that the options ask for. */
    public long lastVersion() {
        return incremental == null ? snapshot.version() : incremental.end().version();
    }

    /** A diff counts as a changelog. */
    public boolean isChangelog() {
        return incremental != null && incremental.onChange().isChangelog();
    }
}
