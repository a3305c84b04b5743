package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** Says which commits a scan reads, and how it treats deletes and updates. */
@Internal
public record IncrementalScanSpec(
        ScanStart start, ScanEnd end, OnChange onChange, Duration pollInterval, ScanDeclaration declaration)
        implements Serializable {}
