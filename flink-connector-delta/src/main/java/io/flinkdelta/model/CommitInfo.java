package io.flinkdelta.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The {@code commitInfo} action. */
@Internal
public record CommitInfo(@Nullable Long inCommitTimestamp) implements Action {}
