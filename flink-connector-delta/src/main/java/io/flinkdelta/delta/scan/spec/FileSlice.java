package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/**
 * The row groups of a file whose first byte lies in a range. Cutting by bytes lets the enumerator
 * cut a file without opening it.
 *
 * @param end exclusive
 */
@Internal
public record FileSlice(ScanFile file, long start, long end) {
    public FileSlice {
        if (start < 0 || end < start || end > file.size()) {
            throw new IllegalArgumentException("Bytes %d to %d are not in %s".formatted(start, end, file.path()));
        }
    }

    public static FileSlice whole(ScanFile file) {
        return new FileSlice(file, 0, file.size());
    }

    /** The end for choosing row groups. The log may understate a file's size, so the last slice takes all that follows. */
    public long openEnd() {
        return end == file.size() ? Long.MAX_VALUE : end;
    }

    public long length() {
        return end - start;
    }
}
