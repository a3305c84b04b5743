package io.flinkdelta.split;

import io.flinkdelta.storage.Location;
import java.io.Serializable;
import java.time.ZoneId;
import org.apache.flink.annotation.Internal;

/**
 * All that planning decided. It travels in the job graph, so a job that restarts before its first
 * Flink checkpoint still reads the same version.
 *
 * @param partitionZone the zone of timestamp partition values that have no offset
 * @param splitSize the bytes that a split should hold
 */
@Internal
public record ScanSpec(Location table, BoundVersion snapshot, ZoneId partitionZone, long splitSize)
        implements Serializable {}
