package io.flinkdelta.delta.log.discovery;

import org.apache.flink.annotation.Internal;

/**
 * A place in the replay of a {@link LogSegment}: just after an add.
 *
 * @param file the index of the log file, in the order of replay
 * @param position how many of that file's entries have been passed
 * @param fingerprint of all that came before, to notice a log that has been rewritten since
 */
@Internal
public record ReplayPosition(int file, long position, long fingerprint) {
    public static final ReplayPosition START = new ReplayPosition(0, 0, 0);

    public boolean isBefore(ReplayPosition other) {
        return file != other.file ? file < other.file : position < other.position;
    }
}
