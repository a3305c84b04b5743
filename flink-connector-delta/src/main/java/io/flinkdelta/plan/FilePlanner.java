package io.flinkdelta.plan;

import io.flinkdelta.filter.Verdict;
import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.log.FileStatistics;
import io.flinkdelta.log.LiveFiles;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.log.StatisticsColumn;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files of a version that a query needs, a bounded number at a time. A worker thread calls
 * {@link #next} while another may close it, hence the lock.
 */
@Internal
public final class FilePlanner implements Closeable {
    public static final int MAX_FILES = 1024;

    /** The first call returns this many, so that readers start at once; each next call, double. */
    private static final int FIRST_FILES = 16;

    /** A call also ends once it has seen so many files for each that it may return. */
    private static final int SEEN_PER_FILE = 32;

    private final ScanSpec spec;
    private final BoundVersion snapshot;
    private final PartitionValues partitionValues;
    private final FileSkipper skipper;
    private final JoinKeys joinKeys;
    private final boolean countsRows;
    private final Progress start;

    private @Nullable LogSegment segment;
    private @Nullable LiveFiles files;
    private int stepSize = FIRST_FILES;

    /** The rows that the files so far are sure to give. A restored scan counts anew, and so plans more than it must. */
    private long certainRows;

    /**
     * Files, and the progress that includes them. The two must be adopted together.
     *
     * @param fates how many files had each
     */
    public record Step(List<Slice> slices, Progress progress, Map<Fate, Integer> fates) {}

    /** Call it on a thread that sees the user's functions. */
    public FilePlanner(ScanSpec spec, BoundVersion snapshot, JoinKeys joinKeys, Progress start) {
        this.spec = spec;
        this.snapshot = snapshot;
        this.joinKeys = joinKeys;
        this.start = start;
        partitionValues = new PartitionValues(snapshot.binding().partitionColumns(), spec.partitionZone());
        skipper = new FileSkipper(spec, snapshot.binding());
        countsRows = spec.request().isAggregated() || spec.request().limit() != Request.NO_LIMIT;
    }

    /** Must not be called once a step has finished the listing. */
    public synchronized Step next() throws IOException {
        if (segment == null || files == null) {
            segment = start instanceof Progress.Replaying resumed
                    ? resumed.segment()
                    : DeltaLog.segment(spec.table(), snapshot.version());
            files = open(segment);
        }
        List<Slice> slices = new ArrayList<>();
        Map<Fate, Integer> fates = new EnumMap<>(Fate.class);
        for (int seen = 0; slices.size() < stepSize && seen < SEEN_PER_FILE * stepSize; seen++) {
            AddFile add = certainRows < spec.request().limit() ? files.next() : null;
            if (add == null) {
                return new Step(slices, new Progress.Finished(), fates);
            }
            fates.merge(plan(add, files, slices), 1, Integer::sum);
        }
        stepSize = Math.min(2 * stepSize, MAX_FILES);
        return new Step(slices, new Progress.Replaying(segment, files.cursor()), fates);
    }

    private LiveFiles open(LogSegment pinned) throws IOException {
        boolean isPartitioned = !snapshot.binding().partitionColumns().isEmpty();
        List<StatisticsColumn> columns = skipper.statisticsColumns();
        files = new LiveFiles(
                spec.table(),
                pinned,
                snapshot.tableId(),
                isPartitioned,
                countsRows || !columns.isEmpty() ? columns : null);
        if (start instanceof Progress.Replaying resumed) {
            files.skipTo(resumed.cursor());
        }
        return files;
    }

    /** Adds the file that the log has just given to the slices, unless it is skipped. */
    private Fate plan(AddFile add, LiveFiles log, List<Slice> slices) throws IOException {
        List<Constant> partition = partitionOf(add);
        Verdict verdict = skipper.byPartition(partition);
        if (verdict == Verdict.NONE) {
            return Fate.SKIPPED_BY_PARTITION;
        } else if (!joinKeys.mayMatch(partition)) {
            return Fate.SKIPPED_BY_JOIN;
        }
        FileStatistics statistics = null;
        if (verdict == Verdict.SOME && !skipper.statisticsColumns().isEmpty()) {
            statistics = log.statistics();
            verdict = skipper.byStatistics(statistics);
            if (verdict == Verdict.NONE) {
                return skipper.reason();
            }
        }
        Long rows = countsRows && verdict == Verdict.ALL
                ? (statistics == null ? log.statistics() : statistics).liveRows(add)
                : null;
        certainRows += rows == null ? 0 : rows;
        Long counted = spec.request().isAggregated() ? rows : null;
        DataFile file = new DataFile(
                add.path(),
                add.size(),
                add.modificationTime(),
                partition,
                add.deletionVector(),
                add.baseRowId(),
                add.defaultRowCommitVersion(),
                counted);
        slices.add(counted == null ? Slice.whole(file) : new Slice(file, 0, 0));
        return counted == null ? Fate.READ : Fate.COUNTED;
    }

    private List<Constant> partitionOf(AddFile add) {
        try {
            return partitionValues.parse(add.partitionValues());
        } catch (FormatException e) {
            throw new DeltaReadException(
                    spec.table().toString(),
                    "For the file %s of version %d, %s. Repair the log, or leave the column out of the query."
                            .formatted(add.path(), snapshot.version(), e.getMessage()),
                    e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (skipper) {
            if (files != null) {
                files.close();
            }
        }
    }
}
