package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** How far a scan relies on partition values, statistics and indexes to skip rows. */
@Internal
public enum SkippingMode {
    OFF,
    /** Skips by bounds, but does not run Flink's generated code on constant columns. */
    BY_BOUNDS,
    FULL
}
