package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** The kind of change that a file's rows represent. Stored state holds the constants' names. */
@Internal
public enum FileChange {
    /** The rows are part of a snapshot. */
    NONE,
    INSERT,
    DELETE,
    /** The file is a change file, whose {@code _change_type} column gives each row's kind. */
    RECORDED
}
