package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** What the rows of a file are to a stream. Stored state holds the names. */
@Internal
public enum FileChange {
    /** They are part of a snapshot. */
    NONE,
    INSERT,
    DELETE,
    /** The file is a change file, and says so for each row. */
    RECORDED
}
