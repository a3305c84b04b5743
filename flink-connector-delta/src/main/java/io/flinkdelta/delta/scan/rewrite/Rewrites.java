package io.flinkdelta.delta.scan.rewrite;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Finds the files between which a commit may have copied rows: those that it removes and adds in one partition. */
@Internal
public final class Rewrites {
    /** A group becomes one split, which must fit one of Flink's messages. */
    private static final int MAX_GROUP_FILES = 10_000;

    private Rewrites() {}

    private record Partition(VersionBinding version, List<Constant> values) {
        static Partition of(PlannedSlice file) {
            return new Partition(file.version(), file.slice().file().partitionValues());
        }

        /** A binding is large, and a version has at most two. */
        @Override
        public int hashCode() {
            return 31 * Long.hashCode(version.version()) + values.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Partition that && values.equals(that.values) && version.equals(that.version);
        }
    }

    /**
     * Returns the files of each rewrite as one group, at the place of its first file. Every other file is a group of
     * its own.
     */
    public static List<List<PlannedSlice>> group(List<PlannedSlice> files) {
        Map<Partition, List<PlannedSlice>> rewrites = new HashMap<>();
        files.stream()
                .filter(Rewrites::isWhole)
                .forEach(file -> rewrites.computeIfAbsent(Partition.of(file), unused -> new ArrayList<>())
                        .add(file));
        rewrites.values()
                .removeIf(group -> group.stream().allMatch(Rewrites::isRemoved)
                        || group.stream().noneMatch(Rewrites::isRemoved));
        List<List<PlannedSlice>> groups = new ArrayList<>();
        Set<Partition> placed = new HashSet<>();
        for (PlannedSlice file : files) {
            List<PlannedSlice> rewrite = isWhole(file) ? rewrites.get(Partition.of(file)) : null;
            if (rewrite == null) {
                groups.add(List.of(file));
            } else if (placed.add(Partition.of(file))) {
                groups.addAll(cut(rewrite));
            }
        }
        return groups;
    }

    /** Gives each part the same share of the removed and of the added files, in the log's order. */
    private static List<List<PlannedSlice>> cut(List<PlannedSlice> rewrite) {
        int parts = 1 + (rewrite.size() - 1) / MAX_GROUP_FILES;
        if (parts == 1) {
            return List.of(rewrite);
        }
        List<List<PlannedSlice>> groups =
                Stream.<List<PlannedSlice>>generate(ArrayList::new).limit(parts).toList();
        for (List<PlannedSlice> side : rewrite.stream()
                .collect(Collectors.partitioningBy(Rewrites::isRemoved))
                .values()) {
            for (int i = 0; i < side.size(); i++) {
                groups.get((int) ((long) i * parts / side.size())).add(side.get(i));
            }
        }
        return groups;
    }

    /** A change of a deletion vector names just the changed rows, so it has no copies. */
    private static boolean isWhole(PlannedSlice file) {
        ScanFile changed = file.slice().file();
        return changed.onlyRowsIn() == null
                && (changed.change() == FileChange.INSERT || changed.change() == FileChange.DELETE);
    }

    static boolean isRemoved(PlannedSlice file) {
        return file.slice().file().change() == FileChange.DELETE;
    }
}
