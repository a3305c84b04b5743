package io.flinkdelta.delta.scan.plan;

import org.apache.flink.annotation.Internal;

/** Where the changes of a commit are read from. Stored state holds the names. */
@Internal
public enum ChangeSource {
    /** The files of its adds and removes. */
    ACTIONS,

    /** Its change files. A commit without any is read by its actions. */
    CHANGE_FILES,

    /** The files in which the snapshots before and after it differ. */
    SNAPSHOTS
}
