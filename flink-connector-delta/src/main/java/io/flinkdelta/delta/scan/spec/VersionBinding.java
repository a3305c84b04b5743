package io.flinkdelta.delta.scan.spec;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One version of one table, as a query reads it. All the splits of that version share it.
 *
 * @param commitTime epoch milliseconds; for a snapshot, looked up only if the query reads it
 */
@Internal
public record VersionBinding(
        String tableId, long version, @Nullable Long commitTime, ColumnBinding binding) implements Serializable {}
