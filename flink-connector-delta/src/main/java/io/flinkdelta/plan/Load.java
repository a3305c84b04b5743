package io.flinkdelta.plan;

import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.Split;
import org.apache.flink.annotation.Internal;

/**
 * A summary of some slices that are not finished.
 *
 * @param firstVersion the lowest of their versions
 * @param earliest a lower bound of their {@link EventTime}
 */
@Internal
public record Load(long files, long bytes, long firstVersion, long earliest) {
    public static final Load NONE = new Load(0, 0, Long.MAX_VALUE, EventTime.NONE);

    public static Load of(Split split) {
        return new Load(split.slices().size(), split.bytes(), split.snapshot().version(), split.earliest());
    }

    static Load of(Planned file) {
        return new Load(
                1,
                file.slice().length(),
                file.version().version(),
                file.slice().file().earliest());
    }

    public Load plus(Load other) {
        return new Load(
                files + other.files,
                bytes + other.bytes,
                Math.min(firstVersion, other.firstVersion),
                Math.min(earliest, other.earliest));
    }
}
