package io.flinkdelta.delta.log.parse;

import org.apache.flink.annotation.Internal;

/**
 * The kinds of action, and the optional parts of an add, that a reader of a log file can request. Everything else is
 * skipped without parsing.
 */
@Internal
public enum ActionKind {
    ADD,
    /** Asks for the {@code partitionValues} of each add as well. */
    PARTITION_VALUES,
    /** Asks for the statistics of each add as well. */
    STATISTICS,
    REMOVE,
    CHANGE_FILE,
    METADATA,
    PROTOCOL,
    SIDECAR,
    COMMIT_INFO
}
