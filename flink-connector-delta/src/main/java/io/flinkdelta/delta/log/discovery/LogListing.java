package io.flinkdelta.delta.log.discovery;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.delta.log.discovery.LogSegment.Checkpoint;
import io.flinkdelta.delta.log.discovery.LogSegment.Compaction;
import io.flinkdelta.delta.log.discovery.LogSegment.Part;
import io.flinkdelta.delta.table.CommitSource;
import io.flinkdelta.delta.table.LogFileNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The commits, complete checkpoints and compactions in one listing of the log's folder, from a version on. */
@Internal
public final class LogListing {
    /** The version that the listing starts at. It is 0 if the whole log was listed. */
    private final long firstVersion;

    /** How many files the store returned. */
    private final int size;

    private final NavigableMap<Long, FileInfo> commits = new TreeMap<>();
    private final NavigableMap<Long, Checkpoint> checkpoints = new TreeMap<>();

    /** Keyed by their last version. Among those, the one that covers the most commits comes first. */
    private final Map<Long, Map<Compaction, FileInfo>> compactions = new HashMap<>();

    private final Map<PartSet, List<Part>> partsSoFar = new HashMap<>();

    private record PartSet(long version, long parts) {}

    /**
     * {@code from} is the requested start. A store that cannot start a listing at a name has returned earlier files
     * too.
     */
    LogListing(CommitSource.LogFiles files, long from) {
        commits.putAll(files.commits());
        files.otherFiles().stream().sorted(Comparator.comparing(FileInfo::name)).forEachOrdered(this::add);
        firstVersion = commits.headMap(from).isEmpty() ? from : 0;
        size = commits.size() + files.otherFiles().size();
    }

    private void add(FileInfo file) {

        if (file.size() == 0) {
            return; // A failed writer left this file behind.
        }
        Matcher name = LogFileNames.WHOLE_CHECKPOINT.matcher(file.name());
        if (name.matches()) {
            addPart(new PartSet(number(name, 1), 1), 1, file);
        } else if (name.usePattern(LogFileNames.CHECKPOINT_PART).matches()) {
            addPart(new PartSet(number(name, 1), number(name, 3)), number(name, 2), file);
        } else if (name.usePattern(LogFileNames.COMPACTION).matches() && number(name, 1) < number(name, 2)) {
            compactions
                    .computeIfAbsent(number(name, 2), unused -> new LinkedHashMap<>())
                    .put(new Compaction(number(name, 1), number(name, 2)), file);
        }
    }

    /** The parts arrive sorted, so a checkpoint is complete if all the other parts came before its last one. */
    private void addPart(PartSet set, long number, FileInfo file) {
        List<Part> parts = partsSoFar.computeIfAbsent(set, unused -> new ArrayList<>());
        if (number == parts.size() + 1L) {
            parts.add(new Part(file.name(), file.size()));
            if (number == set.parts()) {
                checkpoints.putIfAbsent(set.version(), new Checkpoint(set.version(), parts));
            }
        }
    }

    /** The map is live: {@link LogFileIndex} adds the commits that the listing has missed. */
    public NavigableMap<Long, FileInfo> commits() {
        return commits;
    }

    NavigableMap<Long, Checkpoint> checkpoints() {
        return checkpoints;
    }

    long firstVersion() {
        return firstVersion;
    }

    public int size() {
        return size;
    }

    private static long number(Matcher name, int group) {
        return Long.parseLong(name.group(group));
    }

    public boolean isEmpty() {
        return commits.isEmpty() && checkpoints.isEmpty();
    }

    public long newestVersion() {
        return Math.max(commits.isEmpty() ? -1 : commits.lastKey(), checkpoints.isEmpty() ? -1 : checkpoints.lastKey());
    }

    /**
     * Returns the oldest version that can be reconstructed, or null. The answer is right only for a listing of the
     * whole log.
     */
    public @Nullable Long oldestVersion() {
        return commits.containsKey(0L) ? Long.valueOf(0) : checkpoints.ceilingKey(0L);
    }

    /**
     * Ignores a compaction that is older than its last commit, because it may be left over from an earlier table at
     * this path.
     */
    List<Map.Entry<Compaction, FileInfo>> compactionsEndingAt(long version) {
        FileInfo commit = commits.get(version);
        return compactions.getOrDefault(version, Map.of()).entrySet().stream()
                .filter(entry -> commit == null || entry.getValue().modificationTime() >= commit.modificationTime())
                .toList();
    }
}
