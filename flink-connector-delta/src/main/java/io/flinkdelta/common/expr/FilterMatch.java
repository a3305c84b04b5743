package io.flinkdelta.common.expr;

import org.apache.flink.annotation.Internal;

/** How many rows of a file, a row group or a page pass a filter. */
@Internal
public enum FilterMatch {
    NONE,
    /** Unknown, so the rows have to be read. */
    SOME,
    ALL
}
