package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;

/** An entry of a commit or a log checkpoint, as far as a reader needs it. */
@Internal
public sealed interface Action permits AddFile, RemoveFile, AddCdcFile, Metadata, Protocol, Sidecar, CommitInfo {}
