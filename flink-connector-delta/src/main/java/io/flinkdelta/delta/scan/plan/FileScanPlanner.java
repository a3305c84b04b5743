package io.flinkdelta.delta.scan.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.expr.FilterMatch;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.log.replay.LogReplay;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.Output;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.FileSummary;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Decides for each file of one binding whether to read, count or skip it. Owned by one thread at a time. */
@Internal
public final class FileScanPlanner {
    private final ScanSpec spec;
    private final ColumnBinding binding;
    private final JoinKeyFilter joinKeys;
    private final PartitionValueParser partitionValues;
    private final FileFilter filter;
    private final FileFilter partitionFilter;
    private final boolean countsRows;

    private final FileSummarizer summarizer;

    /** The columns of the filter and of the aggregates, followed by the event time's column if it has statistics. */
    private final List<StatisticsColumn> statisticsColumns;

    private final EventTimeSpec eventTime;
    private final @Nullable Output time;
    private final boolean timeHasStatistics;

    /** Reads the current file's statistics on demand. */
    public interface Statistics {
        FileStatistics get() throws IOException;
    }

    /** A file, and the deletion vectors that select its rows: see {@link ScanFile}. */
    public record Candidate(
            AddFile file,
            FileChange change,
            @Nullable DeletionVector deletedRows,
            @Nullable DeletionVector onlyRowsIn) {
        public static Candidate liveRows(AddFile file, FileChange change) {
            return new Candidate(file, change, file.deletionVector(), null);
        }
    }

    /**
     * The result of applying the filter and the join keys to a file.
     *
     * @param skipped the reason for skipping the file, or null if it is read
     * @param statistics null if the decision did not need them
     */
    private record Pruning(
            @Nullable FilePruningResult skipped,
            FilterMatch match,
            @Nullable FileStatistics statistics) {}

    public FileScanPlanner(ScanSpec spec, ColumnBinding binding, ScanEvaluators evaluators, JoinKeyFilter joinKeys) {
        this.spec = spec;
        this.binding = binding;
        this.joinKeys = joinKeys;
        partitionValues = new PartitionValueParser(binding.partitionColumns(), spec.writerZone());
        filter = new FileFilter(spec, binding, evaluators.ofFiles());
        partitionFilter = new FileFilter(spec, binding, evaluators.ofChanges());
        countsRows = spec.pushdowns().isAggregated() || spec.pushdowns().limit() != ScanPushdowns.NO_LIMIT;
        eventTime = Objects.requireNonNullElse(spec.eventTime(), EventTimeSpec.OPAQUE);
        time = eventTime.outputIn(binding);
        StatisticsColumn ofTime = time == null ? null : FileFilter.statisticsColumn(spec, binding, time);
        timeHasStatistics = ofTime != null;
        summarizer =
                new FileSummarizer(spec, binding, filter.statisticsColumns().size());
        statisticsColumns = Stream.of(
                        filter.statisticsColumns().stream(),
                        summarizer.statisticsColumns().stream(),
                        Stream.ofNullable(ofTime))
                .flatMap(columns -> columns)
                .toList();
    }

    public ColumnBinding binding() {
        return binding;
    }

    public List<StatisticsColumn> statisticsColumns() {
        return statisticsColumns;
    }

    boolean usesStatistics() {
        return countsRows || !statisticsColumns.isEmpty();
    }

    /** Whether the filter looks at partition values at all. */
    public boolean filtersPartitions() {
        return spec.filterInputs(binding).stream().anyMatch(FromPartition.class::isInstance);
    }

    /** False only if the filter rules the file's partition out. */
    public boolean readsPartitionOf(AddFile file, long version) {
        return partitionFilter.byPartition(partitionOf(file, version)) != FilterMatch.NONE;
    }

    /** Plans one file as part of a version, which must have this planner's binding. */
    public FileListing.Entry plan(VersionBinding version, Candidate candidate, Statistics source) throws IOException {
        List<Constant> partition = partitionOf(candidate.file(), version.version());
        Pruning pruning = prune(partition, source);
        return pruning.skipped() != null
                ? FileListing.Entry.skipped(pruning.skipped())
                : toEntry(version, candidate, partition, pruning, source);
    }

    /**
     * Plans the current file of a snapshot's replay. It decodes only the parts of the action that the decision needs.
     */
    FileListing.Entry plan(VersionBinding snapshot, LogReplay files) throws IOException {
        Statistics source = files::statistics;
        List<Constant> partition;
        try {
            partition = partitionValues.parse(files.partitionValues());
        } catch (FormatException | PartitionValueParser.UnknownZoneException e) {
            // A bad partition value is an error only for a live file. A removed file may have an older schema.
            AddFile add = files.file();
            return add == null
                    ? FileListing.Entry.NOTHING
                    : plan(snapshot, Candidate.liveRows(add, FileChange.NONE), source);
        }
        Pruning pruning = prune(partition, source);
        if (pruning.skipped() != null) {
            return files.countsAsLive() ? FileListing.Entry.skipped(pruning.skipped()) : FileListing.Entry.NOTHING;
        }
        AddFile add = files.file();
        return add == null
                ? FileListing.Entry.NOTHING
                : toEntry(snapshot, Candidate.liveRows(add, FileChange.NONE), partition, pruning, source);
    }

    private Pruning prune(List<Constant> partition, Statistics source) throws IOException {
        FilterMatch match = filter.byPartition(partition);
        if (match == FilterMatch.NONE) {
            return new Pruning(FilePruningResult.SKIPPED_BY_PARTITION, match, null);
        } else if (!joinKeys.mayMatch(partition)) {
            return new Pruning(FilePruningResult.SKIPPED_BY_JOIN, match, null);
        } else if (match == FilterMatch.ALL || filter.statisticsColumns().isEmpty()) {
            return new Pruning(null, match, null);
        }
        FileStatistics statistics = source.get();
        match = filter.byStatistics(statistics);
        return new Pruning(match == FilterMatch.NONE ? filter.reason() : null, match, statistics);
    }

    private FileListing.Entry toEntry(
            VersionBinding version, Candidate candidate, List<Constant> partition, Pruning pruning, Statistics source)
            throws IOException {
        AddFile add = candidate.file();
        FileStatistics statistics = pruning.statistics();

        boolean isCountable = countsRows && pruning.match() == FilterMatch.ALL && candidate.onlyRowsIn() == null;
        statistics = statistics == null && (isCountable || timeHasStatistics) ? source.get() : statistics;
        Long rows = isCountable && statistics != null ? statistics.liveRows(add) : null;
        FileSummary counted = rows != null && spec.pushdowns().isAggregated()
                ? summarizer.summarize(add, rows, partition, requireNonNull(statistics))
                : null;
        ScanFile file = new ScanFile(
                add.path(),
                add.size(),
                add.modificationTime(),
                partition,
                candidate.deletedRows(),
                add.baseRowId(),
                add.defaultRowCommitVersion(),
                counted,
                candidate.change(),
                candidate.onlyRowsIn(),
                minEventTime(version, partition, statistics));
        return new FileListing.Entry(
                counted == null ? FilePruningResult.READ : FilePruningResult.COUNTED,
                new PlannedSlice(version, counted == null ? FileSlice.whole(file) : new FileSlice(file, 0, 0)),
                rows == null ? 0 : rows);
    }

    private long minEventTime(VersionBinding version, List<Constant> partition, @Nullable FileStatistics statistics) {
        ColumnBounds bounds = ColumnBounds.UNKNOWN;
        if (time instanceof FromPartition output) {
            bounds = binding.boundsOf(output, partition);
        } else if (time instanceof FromMetadata output && output.column() == MetadataColumn.COMMIT_TIMESTAMP) {
            return requireNonNull(version.commitTime());
        } else if (timeHasStatistics && statistics != null) {
            bounds = statistics.columns().get(statisticsColumns.size() - 1);
        }
        return eventTime.minEventTime(bounds);
    }

    public List<Constant> partitionOf(AddFile add, long version) {
        return partitionValues.parse(spec.table(), version, add);
    }
}
