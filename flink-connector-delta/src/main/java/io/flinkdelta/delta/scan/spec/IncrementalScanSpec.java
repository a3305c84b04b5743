package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** The commits that a scan reads, and how. */
@Internal
public record IncrementalScanSpec(
        ScanStart start, ScanEnd end, OnChange onChange, Duration pollInterval, ScanDeclaration declaration)
        implements Serializable {}
