package io.flinkdelta.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The commits of a table that is found by its path: the files in its {@code _delta_log} folder. */
record LogFolder(FileIO io, Location folder) implements CommitSource {
    @Override
    public @Nullable StoredFile findCommit(long version) throws IOException {
        return io.status(folder.child(LogNames.commit(version)));
    }

    @Override
    public LogFiles listFrom(long version) throws IOException {
        Map<Long, StoredFile> commits = new HashMap<>();
        List<StoredFile> otherFiles = new ArrayList<>();
        for (StoredFile file : io.listFiles(folder, version == 0 ? "" : LogNames.prefix(version))) {
            Matcher commit = LogNames.COMMIT.matcher(file.name());
            if (commit.matches()) {
                commits.put(Long.parseLong(commit.group(1)), file);
            } else {
                otherFiles.add(file);
            }
        }
        return new LogFiles(commits, otherFiles);
    }
}
