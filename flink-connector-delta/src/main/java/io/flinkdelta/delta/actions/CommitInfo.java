package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The {@code commitInfo} action.
 *
 * @param isNoOpMerge whether the commit is a MERGE that reports no inserted, updated or deleted row. Such a commit may
 *     still have rewritten files
 */
@Internal
public record CommitInfo(@Nullable Long inCommitTimestamp, boolean isRestore, boolean isNoOpMerge) implements Action {
    public static final CommitInfo ABSENT = new CommitInfo(null, false, false);
}
