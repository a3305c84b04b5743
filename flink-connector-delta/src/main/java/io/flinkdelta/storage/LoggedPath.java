package io.flinkdelta.storage;

import io.flinkdelta.model.UnsupportedException;
import org.apache.flink.annotation.Internal;

/** Finds the file that an action names. */
@Internal
public final class LoggedPath {
    private LoggedPath() {}

    /** As {@link Location#resolve}, with an error that blames the log and not the file. */
    public static Location resolve(Location folder, String path) {
        try {
            return folder.resolve(path);
        } catch (IllegalArgumentException e) {
            throw new UnsupportedException(
                    "what the log has for it is " + e.getMessage(), "Repair the log, or read a version without it.");
        }
    }
}
