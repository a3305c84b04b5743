package io.flinkdelta.delta.scan.plan;

import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import org.apache.flink.annotation.Internal;

/** A slice that waits for a split, and the version that it is read as. */
@Internal
public record PlannedSlice(VersionBinding version, FileSlice slice) {}
