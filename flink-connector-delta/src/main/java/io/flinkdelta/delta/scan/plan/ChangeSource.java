package io.flinkdelta.delta.scan.plan;

import org.apache.flink.annotation.Internal;

/** Where the changes of a commit are read from. Stored state holds the constants' names. */
@Internal
public enum ChangeSource {
    /** The data files that the commit adds and removes. */
    ACTIONS,

    /** The commit's change files. A commit that has none is read by its adds and removes. */
    CHANGE_FILES,

    /** The data files that differ between the snapshots before and after the commit. */
    SNAPSHOTS
}
