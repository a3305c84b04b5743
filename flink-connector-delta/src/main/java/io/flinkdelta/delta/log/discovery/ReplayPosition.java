package io.flinkdelta.delta.log.discovery;

import org.apache.flink.annotation.Internal;

/**
 * A position in the replay of a {@link LogSegment}, just after an add.
 *
 * @param file the index of the log file, in replay order
 * @param position the number of entries that have been read from that file
 * @param fingerprint a hash of everything before the position, which reveals a log that has been rewritten since
 */
@Internal
public record ReplayPosition(int file, long position, long fingerprint) {
    public static final ReplayPosition START = new ReplayPosition(0, 0, 0);

    public boolean isBefore(ReplayPosition other) {
        return file != other.file ? file < other.file : position < other.position;
    }
}
