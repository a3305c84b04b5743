package io.flinkdelta.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.filter.Bounds;
import io.flinkdelta.filter.Verdict;
import io.flinkdelta.log.FileStatistics;
import io.flinkdelta.log.LogReplay;
import io.flinkdelta.log.StatisticsColumn;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromMetadata;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.Output;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Slice;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a scan does with the files that one binding reads. Owned by one thread at a time. */
final class FileJudge {
    private final ScanSpec spec;
    private final Binding binding;
    private final JoinKeys joinKeys;
    private final PartitionValues partitionValues;
    private final FileSkipper skipper;
    private final FileSkipper partitionTest;
    private final boolean countsRows;

    /** The filter's, and then the event time's if it has any. */
    private final List<StatisticsColumn> statisticsColumns;

    private final EventTime eventTime;
    private final @Nullable Output time;
    private final boolean timeHasStatistics;

    /** Reads those of the file in question. */
    interface Statistics {
        FileStatistics get() throws IOException;
    }

    /** A file, and which of its rows are wanted: see {@link DataFile}. */
    record Candidate(
            AddFile file,
            Change change,
            @Nullable DeletionVector without,
            @Nullable DeletionVector within) {
        static Candidate liveRows(AddFile file, Change change) {
            return new Candidate(file, change, file.deletionVector(), null);
        }
    }

    /**
     * What the filter and a join make of a file.
     *
     * @param skipped null if it is to be read
     * @param statistics null if they were not needed for that
     */
    private record Screening(
            @Nullable Fate skipped,
            Verdict verdict,
            @Nullable FileStatistics statistics) {}

    FileJudge(ScanSpec spec, Binding binding, Skippers skippers, JoinKeys joinKeys) {
        this.spec = spec;
        this.binding = binding;
        this.joinKeys = joinKeys;
        partitionValues = new PartitionValues(binding.partitionColumns(), spec.writerZone());
        skipper = new FileSkipper(spec, binding, skippers.ofFiles());
        partitionTest = new FileSkipper(spec, binding, skippers.ofChanges());
        countsRows = spec.request().isAggregated() || spec.request().limit() != Request.NO_LIMIT;
        eventTime = Objects.requireNonNullElse(spec.eventTime(), EventTime.OPAQUE);
        time = eventTime.in(binding);
        StatisticsColumn ofTime = time == null ? null : FileSkipper.statisticsColumn(spec, binding, time);
        timeHasStatistics = ofTime != null;
        statisticsColumns = Stream.concat(skipper.statisticsColumns().stream(), Stream.ofNullable(ofTime))
                .toList();
    }

    Binding binding() {
        return binding;
    }

    List<StatisticsColumn> statisticsColumns() {
        return statisticsColumns;
    }

    boolean usesStatistics() {
        return countsRows || !statisticsColumns.isEmpty();
    }

    /** Whether the filter looks at partition values at all. */
    boolean filtersPartitions() {
        return spec.filterInputs(binding).stream().anyMatch(FromPartition.class::isInstance);
    }

    /** False only if the filter rules the file's partition out. */
    boolean readsPartitionOf(AddFile file, long version) {
        return partitionTest.byPartition(partitionOf(file, version)) != Verdict.NONE;
    }

    /** Takes the version that the file is read as, which has this binding. */
    Listing.Entry judge(BoundVersion version, Candidate candidate, Statistics source) throws IOException {
        List<Constant> partition = partitionOf(candidate.file(), version.version());
        Screening screening = screen(partition, source);
        return screening.skipped() != null
                ? Listing.Entry.skipped(screening.skipped())
                : plan(version, candidate, partition, screening, source);
    }

    /** The same for the file that a snapshot's replay has moved to. It reads no more of the log than it must. */
    Listing.Entry judge(BoundVersion snapshot, LogReplay files) throws IOException {
        Statistics source = files::statistics;
        List<Constant> partition;
        try {
            partition = partitionValues.parse(files.partitionValues());
        } catch (FormatException | PartitionValues.UnknownZoneException e) {
            // That is a fault only in a live file. A dead one may be of an older schema.
            AddFile add = files.file();
            return add == null ? Listing.Entry.NOTHING : judge(snapshot, Candidate.liveRows(add, Change.NONE), source);
        }
        Screening screening = screen(partition, source);
        if (screening.skipped() != null) {
            return files.countsAsLive() ? Listing.Entry.skipped(screening.skipped()) : Listing.Entry.NOTHING;
        }
        AddFile add = files.file();
        return add == null
                ? Listing.Entry.NOTHING
                : plan(snapshot, Candidate.liveRows(add, Change.NONE), partition, screening, source);
    }

    private Screening screen(List<Constant> partition, Statistics source) throws IOException {
        Verdict verdict = skipper.byPartition(partition);
        if (verdict == Verdict.NONE) {
            return new Screening(Fate.SKIPPED_BY_PARTITION, verdict, null);
        } else if (!joinKeys.mayMatch(partition)) {
            return new Screening(Fate.SKIPPED_BY_JOIN, verdict, null);
        } else if (verdict == Verdict.ALL || skipper.statisticsColumns().isEmpty()) {
            return new Screening(null, verdict, null);
        }
        FileStatistics statistics = source.get();
        verdict = skipper.byStatistics(statistics);
        return new Screening(verdict == Verdict.NONE ? skipper.reason() : null, verdict, statistics);
    }

    private Listing.Entry plan(
            BoundVersion version, Candidate candidate, List<Constant> partition, Screening screening, Statistics source)
            throws IOException {
        AddFile add = candidate.file();
        FileStatistics statistics = screening.statistics();

        boolean isCountable = countsRows && screening.verdict() == Verdict.ALL && candidate.within() == null;
        statistics = statistics == null && (isCountable || timeHasStatistics) ? source.get() : statistics;
        Long rows = isCountable && statistics != null ? statistics.liveRows(add) : null;
        Long counted = spec.request().isAggregated() ? rows : null;
        DataFile file = new DataFile(
                add.path(),
                add.size(),
                add.modificationTime(),
                partition,
                candidate.without(),
                add.baseRowId(),
                add.defaultRowCommitVersion(),
                counted,
                candidate.change(),
                candidate.within(),
                earliest(version, partition, statistics));
        return new Listing.Entry(
                counted == null ? Fate.READ : Fate.COUNTED,
                new Planned(version, counted == null ? Slice.whole(file) : new Slice(file, 0, 0)),
                rows == null ? 0 : rows);
    }

    private long earliest(BoundVersion version, List<Constant> partition, @Nullable FileStatistics statistics) {
        Bounds bounds = Bounds.UNKNOWN;
        if (time instanceof FromPartition output) {
            bounds = binding.boundsOf(output, partition);
        } else if (time instanceof FromMetadata output && output.column() == MetadataColumn.COMMIT_TIMESTAMP) {
            return requireNonNull(version.commitTime());
        } else if (timeHasStatistics && statistics != null) {
            bounds = statistics.columns().get(statisticsColumns.size() - 1);
        }
        return eventTime.earliest(bounds);
    }

    List<Constant> partitionOf(AddFile add, long version) {
        return partitionValues.parse(spec.table(), version, add);
    }
}
