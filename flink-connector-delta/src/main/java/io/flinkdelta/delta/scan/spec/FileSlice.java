package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/**
 * A byte range of a file. It stands for the row groups whose first byte lies in the range, so the enumerator can cut a
 * file without opening it.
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

    /**
     * Returns the end to use when choosing row groups. The log may understate a file's size, so the last slice has no
     * upper limit.
     */
    public long openEnd() {
        return end == file.size() ? Long.MAX_VALUE : end;
    }

    public long length() {
        return end - start;
    }
}
