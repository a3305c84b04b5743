package io.flinkdelta.split;

import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.annotation.Internal;

/** The commits that a scan reads, and how. */
@Internal
public record Course(Start start, End end, OnChange onChange, Duration pollInterval, Declaration declaration)
        implements Serializable {}
