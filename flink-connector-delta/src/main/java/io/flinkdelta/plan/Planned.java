package io.flinkdelta.plan;

import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Slice;
import org.apache.flink.annotation.Internal;

/** A slice that waits for a split, and the version that it is read as. */
@Internal
public record Planned(BoundVersion version, Slice slice) {}
