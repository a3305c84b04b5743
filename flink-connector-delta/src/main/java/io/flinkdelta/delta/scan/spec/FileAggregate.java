package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** How an output of an aggregated scan is computed from some rows of one file. */
@Internal
public enum FileAggregate {
    /** A grouping key, or the MIN or MAX of a partition column. All rows of a file have the same. */
    PARTITION_VALUE,
    COUNT_ROWS,
    /** The number of values that are not NULL. */
    COUNT,
    /** The least value of an integer or date column. */
    MIN,
    /** The greatest value of an integer or date column. */
    MAX;

    /** Whether it depends on a column's values in each row. */
    public boolean isOfValues() {
        return this != PARTITION_VALUE && this != COUNT_ROWS;
    }
}
