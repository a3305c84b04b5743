package io.flinkdelta.split;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The event time of a scan that has a watermark.
 *
 * @param output its position in the produced row; null if it is computed, so that the log tells nothing of it
 */
@Internal
public record EventTime(@Nullable Integer output) implements Serializable {
    /** As a lower bound, in epoch milliseconds: there may be a row of any time. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** As a lower bound: there is no row. */
    public static final long NONE = Long.MAX_VALUE;
}
