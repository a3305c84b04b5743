package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import org.apache.flink.annotation.Internal;

/** A slice that has been planned but is not in a split yet, and the version that it belongs to. */
@Internal
public record PlannedSlice(VersionBinding version, FileSlice slice) {}
