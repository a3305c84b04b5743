package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** A slice, and the version that it belongs to. */
@Internal
public record PlannedSlice(VersionBinding version, FileSlice slice) {
    public boolean isOfSnapshot() {
        return slice.file().change() == FileChange.NONE;
    }
}
