package io.flinkdelta.delta.table;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The commits of a table that is found by its path: the files in its {@code _delta_log} folder. */
record LogFolder(FileIO io, Location folder) implements CommitSource {
    @Override
    public @Nullable FileInfo findCommit(long version) throws IOException {
        return io.status(folder.child(LogFileNames.commit(version)));
    }

    @Override
    public LogFiles listFrom(long version) throws IOException {
        Map<Long, FileInfo> commits = new HashMap<>();
        List<FileInfo> otherFiles = new ArrayList<>();
        for (FileInfo file : io.listFiles(folder, version == 0 ? "" : LogFileNames.prefix(version))) {
            Matcher commit = LogFileNames.COMMIT.matcher(file.name());
            if (commit.matches()) {
                commits.put(Long.parseLong(commit.group(1)), file);
            } else {
                otherFiles.add(file);
            }
        }
        return new LogFiles(commits, otherFiles);
    }

    @Override
    public InputStream open(long version, FileInfo file) throws IOException {
        return io.openStream(folder.child(file.name()), file.size());
    }

    @Override
    public boolean isSameCommit(FileInfo before, @Nullable FileInfo now) {
        return before.isSameFileAs(now);
    }

    @Override
    public boolean isCatalogManaged() {
        return false;
    }
}
