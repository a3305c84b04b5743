package io.flinkdelta.delta.scan;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The options that choose which versions a scan reads. {@link VersionResolver} finds them in the log.
 *
 * @param modeOption the mode as the user typed it, for errors
 * @param snapshot the version whose rows are read first, or null for the newest
 * @param start the first commit to read. With a start, no snapshot is read
 * @param end the last commit to read
 */
@Internal
public record VersionOptions(
        Mode mode,
        String modeOption,
        @Nullable VersionSelector snapshot,
        @Nullable VersionSelector start,
        @Nullable VersionSelector end) {
    /** The values of {@code scan.mode}. */
    public enum Mode {
        AUTO,
        BOUNDED,
        CONTINUOUS
    }

    /** Whether a scan without an end goes on to read new commits. */
    boolean followsLog(boolean isStreamingRuntime) {
        return mode == Mode.AUTO ? isStreamingRuntime && snapshot == null : mode == Mode.CONTINUOUS;
    }
}
