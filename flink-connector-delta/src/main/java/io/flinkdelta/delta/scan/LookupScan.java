package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.scan.bind.VersionBinder;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanDeclaration;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The scan behind a lookup join, which can be moved to the table's newest version.
 *
 * @param planned the scan of the version that planning found
 * @param followsTable whether later versions replace that one
 */
@Internal
public record LookupScan(ScanSpec planned, ScanDeclaration declaration, boolean followsTable) implements Serializable {
    /** After more commits than this, listing the version from its log checkpoint takes fewer requests. */
    private static final int MAX_COMMITS = 1000;

    /**
     * The scan of one version, and the files that its filter leaves, by their canonical paths.
     *
     * @param commit the version's commit file, if it was looked up and found
     */
    public record Listed(ScanSpec spec, @Nullable FileInfo commit, Map<String, ScanFile> files) {
        /** Whether a file gives the same rows in both versions. */
        public boolean readsFilesLike(Listed other) {
            return readsFilesAlike(spec.snapshot(), other.spec.snapshot());
        }
    }

    /** Lists the version to load first. */
    public Listed listFirst() throws IOException {
        if (!followsTable) {
            return new Listed(planned, null, listAll(planned));
        }
        DeltaLog log = new DeltaLog(planned.table());
        ScanSpec spec = newest(log, planned.snapshot());
        return new Listed(spec, log.commitFile(spec.snapshot().version()), listAll(spec));
    }

    /**
     * Lists the newest version, or returns null if it has been seen. Fails if the log no longer belongs to the same
     * table.
     */
    public @Nullable Listed listAfter(Listed seen) throws IOException {
        VersionBinding before = seen.spec().snapshot();
        LogFileIndex index = new LogFileIndex(planned.table());
        ScanSpec spec = newest(new DeltaLog(index), before);
        long commits = spec.snapshot().version() - before.version();
        // A table that is put back from a backup keeps its id, but may since have had other commits with the same
        // versions.
        FileInfo seenCommit = index.commit(before.version());
        boolean isContinued =
                seen.commit() != null && planned.table().commits().isSameCommit(seen.commit(), seenCommit);
        if (commits == 0 && (isContinued || seenCommit == null)) {
            return null;
        }
        FileInfo commit = index.commit(spec.snapshot().version());
        Map<String, ScanFile> files = isContinued && commits <= MAX_COMMITS && readsFilesAlike(before, spec.snapshot())
                ? LiveFileUpdater.update(index, spec, before.version(), seen.files())
                : null;
        return new Listed(spec, commit, files != null ? files : listAll(spec));
    }

    private static boolean readsFilesAlike(VersionBinding one, VersionBinding other) {
        return one.tableId().equals(other.tableId())
                && one.binding().equals(other.binding())
                && one.binding().outputs().stream()
                        .noneMatch(output -> output instanceof ColumnBinding.FromMetadata metadata
                                && metadata.column().isOfCommit());
    }

    private static Map<String, ScanFile> listAll(ScanSpec spec) throws IOException {
        Map<String, ScanFile> files = new LinkedHashMap<>();
        ScanPlanner.planSteps(spec, step -> {
            for (PlannedSlice planned : step) {
                ScanFile file = planned.slice().file();
                files.put(spec.table().root().canonicalLogPath(file.path()), file);
            }
            return true;
        });
        return files;
    }

    private ScanSpec newest(DeltaLog log, VersionBinding seen) throws IOException {
        long version = log.newestVersion();
        if (version < seen.version() || isOfAnotherTable(log, seen)) {
            throw planned.table()
                    .error(
                            ("The lookup has seen version %d of table id %s, which the log no longer has: the table was dropped"
                                            + " and created again, or put back from a backup. Submit the job again.")
                                    .formatted(seen.version(), seen.tableId()));
        }
        return planned.ofSnapshot(
                version == seen.version() ? seen : new VersionBinder(planned, declaration).bindSnapshot(log, version));
    }

    private static boolean isOfAnotherTable(DeltaLog log, VersionBinding seen) throws IOException {
        try {
            return !log.snapshot(seen.version()).metadata().id().equals(seen.tableId());
        } catch (DeltaReadException unreadable) {
            if (seen.version() == log.newestVersion()) {
                throw unreadable;
            }
            // Log cleanup has removed the seen version. Its rows are kept only if the newest version has the same table
            // id.
            return false;
        }
    }
}
