package io.flinkdelta.delta.scan.incremental;

import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.CommitActionReader;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.table.DeltaTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills in the missing fields of a commit's removes. The protocol lets a remove omit everything but the path. The
 * missing fields are then looked up in the previous version, once for the whole commit.
 */
final class RemoveActionResolver {
    private final DeltaTable table;
    private final String tableId;
    private final Commit commit;
    private final ColumnBinding binding;
    private final boolean needsRowTracking;
    private @Nullable Map<String, AddFile> lookedUp;

    /** The table id and the binding are those of the version before the commit. */
    RemoveActionResolver(DeltaTable table, String tableId, Commit commit, ColumnBinding binding) {
        this.table = table;
        this.tableId = tableId;
        this.commit = commit;
        this.binding = binding;
        needsRowTracking = readsRowTracking(binding);
    }

    static boolean readsRowTracking(ColumnBinding binding) {
        return binding.outputs().stream()
                .anyMatch(output -> output instanceof FromMetadata metadata
                        && metadata.column().needsRowTracking());
    }

    /** The file as it was added, or null if the table did not have it. */
    @Nullable AddFile complete(RemoveFile remove) throws IOException {
        if (isComplete(remove.file())) {
            return remove.file();
        }
        lookedUp = lookedUp != null ? lookedUp : lookUp();
        return lookedUp.get(table.root().canonicalLogPath(remove.path()));
    }

    private boolean isComplete(AddFile file) {
        Map<String, @Nullable String> values = Objects.requireNonNullElse(file.partitionValues(), Map.of());
        return file.size() > 0
                && binding.partitionColumns().stream()
                        .allMatch(column -> values.containsKey(column.field().physicalName()))
                && !(needsRowTracking && (file.baseRowId() == null || file.defaultRowCommitVersion() == null));
    }

    private Map<String, AddFile> lookUp() throws IOException {
        Set<String> wanted = new HashSet<>();
        try (CommitActionReader files = commit.files(List.of())) {
            for (Action action = files.next(); action != null; action = files.next()) {
                if (action instanceof RemoveFile remove && !isComplete(remove.file())) {
                    wanted.add(table.root().canonicalLogPath(remove.path()));
                }
            }
        }
        Map<String, AddFile> found = new HashMap<>();
        try (LiveFiles files = LiveFiles.of(table, commit.version() - 1, tableId, true, null)) {
            for (AddFile add = files.next(); add != null && found.size() < wanted.size(); add = files.next()) {
                String path = table.root().canonicalLogPath(add.path());
                if (wanted.contains(path)) {
                    found.put(path, add);
                }
            }
        }
        return found;
    }
}
