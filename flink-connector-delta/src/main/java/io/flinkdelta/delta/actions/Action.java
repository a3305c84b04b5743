package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;

/** An action of a commit or a log checkpoint, with only the fields that a reader needs. */
@Internal
public sealed interface Action permits AddFile, RemoveFile, AddCdcFile, Metadata, Protocol, Sidecar, CommitInfo {}
