package io.flinkdelta.delta.log.parse;

import org.apache.flink.annotation.Internal;

/** What can be asked of a log file. Everything else in it is stepped over unparsed. */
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
