package io.flinkdelta.delta.scan.spec;

import org.apache.flink.annotation.Internal;

/** How far a scan relies on what the log and the footers say of rows. */
@Internal
public enum SkippingMode {
    OFF,
    /** It runs none of Flink's code on constant columns. */
    BY_BOUNDS,
    FULL
}
