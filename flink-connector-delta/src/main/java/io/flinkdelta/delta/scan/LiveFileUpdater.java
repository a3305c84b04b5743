package io.flinkdelta.delta.scan;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.parse.LogFileQueue;
import io.flinkdelta.delta.log.replay.ActionReconciler;
import io.flinkdelta.delta.scan.plan.FileScanPlanner;
import io.flinkdelta.delta.scan.plan.JoinKeyFilter;
import io.flinkdelta.delta.scan.plan.ScanEvaluators;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a scan's set of files to a later version by applying the commits in between. Owned by one thread. */
final class LiveFileUpdater {
    private static final Logger LOG = LoggerFactory.getLogger(LiveFileUpdater.class);
    private static final Set<ActionKind> KINDS =
            EnumSet.of(ActionKind.ADD, ActionKind.REMOVE, ActionKind.PARTITION_VALUES, ActionKind.STATISTICS);

    private final ScanSpec spec;
    private final FileScanPlanner filePlanner;
    private final Map<String, ScanFile> files;

    private LiveFileUpdater(ScanSpec spec, FileScanPlanner filePlanner, Map<String, ScanFile> before) {
        this.spec = spec;
        this.filePlanner = filePlanner;
        files = new LinkedHashMap<>(before);
    }

    /**
     * Returns the files of the scan's version by their canonical paths, given those of an earlier version. Returns null
     * if the commits cannot be used. The caller then lists the version, which reports any fault that matters.
     */
    static @Nullable Map<String, ScanFile> update(
            LogFileIndex index, ScanSpec spec, long earlierVersion, Map<String, ScanFile> earlier) throws IOException {
        DeltaTable table = spec.table();
        long version = spec.snapshot().version();
        FileInfo newest = index.commit(version);
        Map<Long, FileInfo> known = index.knownCommits();
        List<LogFile> commits = LongStream.rangeClosed(earlierVersion + 1, version)
                .mapToObj(next -> LogFile.commit(table, next, known.get(next)))
                .toList();
        try (ScanEvaluators evaluators = ScanEvaluators.of(spec.pushdowns())) {
            LiveFileUpdater updater = new LiveFileUpdater(
                    spec, new FileScanPlanner(spec, spec.snapshot().binding(), evaluators, JoinKeyFilter.ANY), earlier);
            updater.applyAll(commits);
            // The table may have been created again while its commits were read.
            return newest != null
                            && table.commits()
                                    .isSameCommit(newest, table.commits().findCommit(version))
                    ? updater.files
                    : null;
        } catch (DeltaReadException | FormatException | IllegalArgumentException e) {
            LOG.info("Listing version {} of the Delta table at {} whole. {}", version, table, e.getMessage());
            return null;
        }
    }

    private void applyAll(List<LogFile> commits) throws IOException {
        try (LogFileQueue queue = new LogFileQueue(spec.table(), commits, filePlanner.statisticsColumns())) {
            while (queue.peek() != null) {
                try (ActionReader actions = queue.open(KINDS)) {
                    apply(actions);
                }
            }
        }
    }

    private void apply(ActionReader actions) throws IOException {
        // The reconciler refuses the commits in which the order of the actions would matter.
        ActionReconciler reconciler = new ActionReconciler(spec.table());
        Location root = spec.table().root();
        for (Action action = actions.next(); action != null; action = actions.next()) {
            if (action instanceof AddFile add && reconciler.add(add)) {
                PlannedSlice planned = filePlanner
                        .plan(
                                spec.snapshot(),
                                FileScanPlanner.Candidate.liveRows(add, FileChange.NONE),
                                actions::statistics)
                        .planned();
                files.compute(
                        root.canonicalLogPath(add.path()),
                        (path, before) ->
                                planned == null ? null : planned.slice().file());
            } else if (action instanceof RemoveFile remove) {
                reconciler.remove(remove);
                files.computeIfPresent(
                        root.canonicalLogPath(remove.path()),
                        (path, live) ->
                                DeletionVector.isSame(live.deletionVector(), remove.deletionVector()) ? null : live);
            }
        }
    }
}
