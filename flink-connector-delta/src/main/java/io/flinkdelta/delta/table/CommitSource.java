package io.flinkdelta.delta.table;

import io.flinkdelta.common.io.FileInfo;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's commits. The rest of the connector never guesses a commit's file from its version, so an
 * implementation may serve commits that a catalog has ratified but not yet published. It travels in the job graph, and
 * any thread may call it.
 */
@Internal
public interface CommitSource extends Serializable {
    /**
     * The files of a log. Names are relative to {@code _delta_log}.
     *
     * @param otherFiles the log checkpoints and log compactions. Files with other names are ignored
     */
    record LogFiles(Map<Long, FileInfo> commits, List<FileInfo> otherFiles) {}

    /** Returns a commit's file, with its name relative to {@code _delta_log}, or null if the version has no commit. */
    @Nullable FileInfo findCommit(long version) throws IOException;

    /**
     * Lists the files of a version and of all later ones. The last version in the result is the table's newest. A
     * source that cannot start at a version returns the whole log.
     */
    LogFiles listFrom(long version) throws IOException;

    /** Opens a commit's file, as {@link #findCommit} or {@link #listFrom} has given it. */
    InputStream open(long version, FileInfo file) throws IOException;

    /** Whether two looks at one version show the same commit, so that the table has not been replaced between them. */
    boolean isSameCommit(FileInfo before, @Nullable FileInfo now);

    /** Whether a catalog decides which commits exist. */
    boolean isCatalogManaged();
}
