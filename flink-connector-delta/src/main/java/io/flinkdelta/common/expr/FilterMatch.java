package io.flinkdelta.common.expr;

import org.apache.flink.annotation.Internal;

/** How many of some rows pass a filter. */
@Internal
public enum FilterMatch {
    NONE,
    /** Any number: they have to be read to tell. */
    SOME,
    ALL
}
