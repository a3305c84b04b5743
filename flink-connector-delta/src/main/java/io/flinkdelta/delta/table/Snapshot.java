package io.flinkdelta.delta.table;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The metadata, protocol and schema of one version. The version's files are listed separately.
 *
 * @param inCommitTimestamp set only if the version's checksum file gave it
 * @param totals set only if the version's checksum file gave them
 */
@Internal
public record Snapshot(
        long version,
        Metadata metadata,
        Protocol protocol,
        Struct schema,
        List<Field> partitionColumns,
        @Nullable Long inCommitTimestamp,
        @Nullable FileTotals totals) {

    public Snapshot {
        partitionColumns = List.copyOf(partitionColumns);
    }

    public Snapshot withSchema(Struct other) {
        return new Snapshot(version, metadata, protocol, other, partitionColumns, inCommitTimestamp, totals);
    }

    public boolean hasRowTracking() {
        return protocol.supports("rowTracking") && metadata.isEnabled("delta.enableRowTracking");
    }

    public boolean hasInCommitTimestamps() {
        return hasInCommitTimestamps(metadata, protocol);
    }

    public static boolean hasInCommitTimestamps(Metadata metadata, Protocol protocol) {
        return protocol.supports("inCommitTimestamp")
                && (metadata.isEnabled("delta.enableInCommitTimestamps")
                        || metadata.isEnabled("delta.enableInCommitTimestamps-preview"));
    }

    public boolean hasColumnMapping() {
        return protocol.supportsColumnMapping()
                && !metadata.configuration()
                        .getOrDefault("delta.columnMapping.mode", "none")
                        .equalsIgnoreCase("none");
    }
}
